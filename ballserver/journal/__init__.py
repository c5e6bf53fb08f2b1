"""The journal: its entries, the Merkle tree over them, and what the hall signs."""

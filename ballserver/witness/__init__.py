"""The hall's side of the regulator's witness (docs/witness.md)."""

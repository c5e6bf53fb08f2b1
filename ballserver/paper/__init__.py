"""Paper: suppliers' card files on the way in, and printed cards on the way out (docs/paper.md)."""

"""The regulator's witness (docs/witness.md). It lets each hall have only one history."""

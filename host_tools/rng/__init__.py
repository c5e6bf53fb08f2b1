"""Evidence about the draw's randomness (docs/rng.md): its outcomes, and tests of them."""

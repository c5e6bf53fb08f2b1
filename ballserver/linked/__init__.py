"""Carrying signed letters between linked halls (docs/linked.md)."""

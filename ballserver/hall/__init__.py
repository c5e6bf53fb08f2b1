"""The hall: commands and the clock go in, journal entries come out (docs/architecture.md)."""

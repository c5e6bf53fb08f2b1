"""The rules of bingo as values and pure functions. No I/O, no clock, no store."""

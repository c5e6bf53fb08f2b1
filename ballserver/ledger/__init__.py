"""Double-entry money in integer cents. No I/O, no clock, no store."""

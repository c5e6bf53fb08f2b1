"""What the terminal knows and does, with no I/O and no game's rules. Start at `terminal`."""

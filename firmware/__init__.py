"""What runs on a player terminal. MicroPython first; the core also runs under CPython."""

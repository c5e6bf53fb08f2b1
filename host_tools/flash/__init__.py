"""Puts the firmware on boards by serial port, and checks what is there. See docs/flashing.md."""

"""Puts the firmware on boards over a serial port, and checks what is there. See docs/flashing.md."""

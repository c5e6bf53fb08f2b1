"""Pins, displays and networks: with `firmware.main`, the only code that touches hardware."""

"""Firmware releases and the orders that send them to terminals. See docs/updates.md."""

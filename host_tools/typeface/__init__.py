"""The terminal's typeface. `python -m host_tools.typeface` rewrites firmware/screens/fonts."""

"""Tools for the people around a hall: the command line, emulator, flashing and audit."""

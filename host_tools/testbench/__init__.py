"""The test bench: a terminal at the end of a port, a hall to play in, and measurements."""

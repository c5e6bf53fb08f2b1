"""The demo: a real hall, real firmware on emulated terminals, and scripted people."""

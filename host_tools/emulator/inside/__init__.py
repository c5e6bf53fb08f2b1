"""The half of the emulator that runs inside MicroPython, beneath the firmware.

These modules stand in for what a board has and the unix port lacks. They share the firmware's
heap, so they only pass things on: the models themselves are on the host.
"""

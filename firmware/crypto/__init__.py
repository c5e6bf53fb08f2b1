"""The cryptography that MicroPython lacks, built on its SHA-256 and AES-ECB.

Nothing here needs randomness. Slow work is written as generators that yield between slices, so
the main loop keeps answering buttons; their `return` value is the answer.
"""

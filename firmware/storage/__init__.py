"""What a terminal remembers with the power off. None of it is money."""

"""What only test builds hold. The server lets no such build play for money."""

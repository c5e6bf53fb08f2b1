"""What the room may see. Nothing here names an account, or a ball that is still to come."""

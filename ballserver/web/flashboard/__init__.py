"""What the room may see. Nothing here names an account, a ball to come or a face-down card."""

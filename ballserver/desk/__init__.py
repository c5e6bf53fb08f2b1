"""What the desks look at: typed readings of a hall's state and store. Nothing here writes."""

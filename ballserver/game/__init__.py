"""Games in play: their state, how entries change it, and who has won what. Pure."""

"""Where a hall is kept: the journal, and the tables that index it or sit beside it."""

"""Games retold from the journal: one timeline of balls, claims, link drops and payments."""

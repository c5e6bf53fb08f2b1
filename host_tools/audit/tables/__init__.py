"""Playing cards, worked out from revealed decks as a person would, with the deck in their hand.

None of this is shared with the server, so a fault in its dealing or scoring is a finding.
"""

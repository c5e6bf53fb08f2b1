"""The statement by which the hall binds itself to a draw's order."""

import msgspec

from ballserver.game.game import Draw


def seal_text(game: str, draw: Draw, chain: str) -> str:
    """Compact JSON with the keys in this order, so that the journal need only hold a signature."""
    seal = {
        "game": game,
        "draw": draw.id,
        "book": draw.book.hex(),
        "chain": chain,
        "numbers": draw.numbers.hex(),
    }
    return msgspec.json.encode(seal).decode()

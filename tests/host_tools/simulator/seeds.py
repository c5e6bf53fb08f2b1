from tests.halls import CATALOGUE


def seeds_of(game, count):
    """The first so many that play it."""
    names = CATALOGUE.game_names()
    return range(names.index(game), count * len(names), len(names))

"""A hand of playing cards. Folding, raising and staying in each have a key of their own."""

from firmware.screens.colours import BLUE, GOLD, GREEN, RED, VIOLET, WINE
from firmware.screens.views import Key, View
from firmware.terminal.table.seated import AtTable, Felt


class Seated(AtTable):
    def view(self) -> View:
        game = self.game
        if game.phase in ("", "joining") or game.result:
            return self.on_the_felt()
        offered = [move[0] for move in game.table["moves"]]
        keys = (
            Key("MENU", self.open_menu),
            self.key(WINE, "fold"),
            self.key(VIOLET, "bet", "raise"),
            self.key(RED, "bingo") if "bingo" in offered else self.key(BLUE, "check", "call"),
        )
        status, colour = ("Your turn", GOLD) if offered else (game.note, None)
        if "bingo" in offered:
            status, colour = "BINGO! Press to claim", GREEN
        return View("table", game.title, Felt(game), keys, self.status(status), colour)

"""The games on sale. The cursor stays on its offer when the list changes beneath it."""

from firmware.screens.views import Key, Menu, Notice, View
from firmware.terminal.scenes.choosing import Choosing
from firmware.terminal.wording import clock, dollars, several

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.screens.views import Body
    from firmware.terminal.orders import Offer


class Offers(Menu):
    def __init__(self, rows: "list[tuple[str, str, str, str]]", selected: int, ids: "list[str]"):
        super().__init__(rows, selected)
        self.offers = ids


class Lobby(Choosing):
    _ids: "list[str] | None" = None

    def counts(self, timed: object) -> bool:
        return timed is not self.seat.game

    def view(self) -> View:
        seat, offers = self.seat, self.seat.offers
        ids = [offer.id for offer in offers]
        if ids != self._ids:
            was = self._ids[self.selected] if self._ids else ""
            self._ids, self.selected = ids, ids.index(was) if was in ids else 0
        offer = offers[self.selected] if offers else None
        body: Body
        if offer:
            body = Offers([self._row(offer) for offer in offers], self.selected, ids)
        else:
            body = Notice("balls", "No games on sale", ("The next game will appear here.",))
        if seat.playing:
            first = Key("MY GAME", self.guide.home)
        else:
            first = Key("MENU", lambda: self._open_menu(offer))
        keys = self.keys(first, len(offers), self._choose)
        view = View("lobby", seat.hall, body, keys, self._status())
        view.long_odds = bool(offer and offer.long_odds)
        return view

    def _row(self, offer: "Offer") -> "tuple[str, str, str, str]":
        seat, price = self.seat, dollars(min(offer.prices_cents))
        if offer.most_cents == 0:
            price = "Free"
        notes = []
        if seat.held.get(offer.id):
            notes.append(several(seat.held[offer.id], offer.unit) + " held")
        if seat.credits.get(offer.id):
            notes.append(dollars(seat.credits[offer.id]) + " free")
        if offer.left_ms:
            notes.append("closes " + clock(offer.left_ms))
        return (
            offer.title,
            "from " + price if len(offer.prices_cents) > 1 else price,
            " - ".join(text for text in (offer.pattern, offer.prize) if text),
            ", ".join(notes) or ("plays now" if offer.instant else ""),
        )

    def _status(self) -> str:
        if not self.seat.last:
            return f"Seat {self.seat.number}, account {self.seat.account}"
        title, stake_cents, prize_cents = self.seat.last
        return f"Last game: staked {dollars(stake_cents)}, won {dollars(prize_cents)} ({title})"

    def _choose(self) -> None:
        from firmware.terminal.scenes.buying import start

        start(self.guide, self.seat.offers[self.selected])

    def _open_menu(self, offer: "Offer | None") -> None:
        from firmware.terminal.scenes.menu import PlayerMenu

        self.guide.go(PlayerMenu(self.guide, self, offer))

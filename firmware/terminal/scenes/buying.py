"""Making up an order, one choice at a time. The whole sum is on screen when BUY is."""

from firmware.screens.colours import GOLD, GREEN
from firmware.screens.views import NO_KEY, NO_KEYS, Form, Key, Notice, View
from firmware.terminal.orders import Choice
from firmware.terminal.scenes import Scene
from firmware.terminal.wording import clock, dollars, several

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from firmware.terminal.guide import Guide
    from firmware.terminal.orders import Offer


def start(guide: "Guide", offer: "Offer") -> None:
    if not _counts(guide, offer):
        guide.say(f"You hold the most for this game: {several(offer.most, offer.unit)}.")
    elif offer.picks:
        from firmware.terminal.scenes.picking import Picking

        guide.go(Picking(guide, offer, Choice(offer)))
    else:
        guide.go(Buying(guide, offer, Choice(offer)))


def _counts(guide: "Guide", offer: "Offer") -> "list[int]":
    room = offer.most - guide.seat.held.get(offer.id, 0)
    return list(range(offer.step, (min(room, 1) if offer.picks else room) + 1, offer.step))


class Buying(Scene):
    def __init__(self, guide: "Guide", offer: "Offer", choice: Choice) -> None:
        super().__init__(guide)
        self._offer = offer
        self._choice = choice
        self._step = 0
        # Each field is a label, the choice's attribute, and the values that it can take.
        fields: list[tuple[str, str, Sequence[Any]]] = [
            ("Spot", "spot", offer.spots),
            ("Price", "price_cents", offer.prices_cents),
            ("Chips" if offer.unit == "chip" else "Cards", "cards", _counts(guide, offer)),
        ]
        if offer.unit == "seat":
            fields = [("Stake", "price_cents", offer.prices_cents)]
        self._fields = [field for field in fields if field[2]]
        self._steps = [at for at, field in enumerate(self._fields) if len(field[2]) > 1]

    def counts(self, timed: object) -> bool:
        return timed is self.seat.offer(self._offer.id)

    def view(self) -> View:
        choice, on_sale = self._choice, self.seat.offer(self._offer.id)
        offer = on_sale or self._offer
        if not (on_sale or self.seat.buying):
            closed = Notice("balls", "Sales have closed", ("This game is no longer on sale.",))
            return View(
                "closed", offer.title, closed, (Key("BACK", self.guide.lobby),) + NO_KEYS[1:]
            )
        fields = [(label, self._value(name)) for label, name, _ in self._fields]
        if choice.picks:
            fields.insert(0, ("Picks", " ".join(str(pick) for pick in sorted(choice.picks))))
        if choice.most_cents:
            fields.append(("Most", dollars(choice.most_cents) + " a hand"))
        form = Form((offer.pattern, offer.prize, offer.note), fields, -1, dollars(choice.cents))
        if self._steps:
            _, name, values = self._fields[self._steps[self._step]]
            form.selected = self._steps[self._step] + bool(choice.picks)
            form.position, form.positions = values.index(getattr(choice, name)), len(values)
        if self.seat.buying:
            view = View("buying", offer.title, form, NO_KEYS, "Buying...", GOLD)
        else:
            view = View("buy", offer.title, form, self._keys(), self._status(offer))
        view.long_odds = offer.long_odds
        return view

    def _value(self, name: str) -> str:
        value, step = getattr(self._choice, name), self._offer.step
        if name == "cards" and step > 1:
            return f"{value} ({several(value // step, 'strip')})"
        return dollars(value) if name == "price_cents" else str(value)

    def _keys(self) -> "tuple[Key, ...]":
        seated = self._offer.unit == "seat"
        if self._step + 1 < len(self._steps):
            last = Key("NEXT", lambda: self._advance(1))
        else:
            label = "JOIN" if seated else "BUY"
            last = Key(label, lambda: self.seat.buy(self._choice), GREEN)
        back = Key("BACK", lambda: self._advance(-1))
        if not self._steps:
            return back, Key("RULES", self._read) if seated else NO_KEY, NO_KEY, last
        spot = self._fields[self._steps[self._step]][1] == "spot"
        less, more = ("LEFT", "RIGHT") if spot else ("LESS", "MORE")
        return back, Key(less, lambda: self._turn(-1)), Key(more, lambda: self._turn(1)), last

    def _status(self, offer: "Offer") -> str:
        credit_cents, most_cents = self.seat.credits.get(offer.id, 0), self._choice.most_cents
        if most_cents == 0:
            return "Played for points. It costs nothing"
        if most_cents:
            return f"You need {dollars(most_cents)} in your account to be dealt in"
        if self._choice.cents > self.seat.balance_cents + credit_cents:
            return "That is more than your balance"
        if credit_cents:
            return dollars(credit_cents) + " of games won is used first"
        if offer.left_ms:
            return "Sales close in " + clock(offer.left_ms)
        return f"Up to {several(offer.most, offer.unit)} a player"

    def _read(self) -> None:
        from firmware.terminal.scenes.reading import Reading

        self.guide.go(Reading(self.guide, self, "rules:" + self._offer.id))

    def _turn(self, by: int) -> None:
        _, name, values = self._fields[self._steps[self._step]]
        at = values.index(getattr(self._choice, name)) + by
        setattr(self._choice, name, values[at % len(values)])

    def _advance(self, by: int) -> None:
        if self._step + by >= 0:
            self._step += by
        elif self._choice.picks:
            from firmware.terminal.scenes.picking import Picking

            self.guide.go(Picking(self.guide, self._offer, self._choice))
        else:
            self.guide.lobby()

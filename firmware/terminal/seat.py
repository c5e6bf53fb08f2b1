"""What the server has said about this seat and its player, and what the player asks of it.

Signatures are checked by `work`, a slice at a time and in the order they came. Balls don't wait
for that: they are checked against their seal at once, and a seal that then proves false is a fault
before any result can show. A result counts only once it is verified.
"""

import json

from firmware.terminal.game import REVEAL_MS, Fault, Game, Result
from firmware.terminal.lockups import Lockups
from firmware.terminal.orders import Offer, Order

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator

    from firmware.link.channel import Message
    from firmware.link.link import Link
    from firmware.link.statements import Notary
    from firmware.terminal.orders import Choice
    from firmware.terminal.table.sitting import Move, Sitting

    Job = Generator[None, None, None]

_MOST_JOBS = 16
_AWAIT_MS = 1500


class Seat:
    def __init__(
        self,
        serial: str,
        link: "Link",
        notary: "Notary",
        on_result: "Callable[[Game | Sitting | None, Result], None]",
    ) -> None:
        self.hall = self.reason = ""
        self.number = self.idle_ms = self.balance_cents = 0
        self.ready = self.enabled = self.locked = self.play_money = False
        self.mode = "play"
        self.account: int | None = None
        self.credits: dict[str, int] = {}
        self.held: dict[str, int] = {}
        self.last: tuple[str, int, int] | None = None
        self.offers: list[Offer] = []
        self.game: Game | Sitting | None = None
        self.page: Message | None = None
        self.order: Order | None = None
        self.choice: Choice | None = None  # of the player's latest order
        self.bought = ""  # the game of the latest receipt, while it is given time to arrive
        self.bought_ms = 0
        self.lockups = Lockups(link)
        self.jobs: list[Job] = []
        self.send = link.send
        self._serial = serial
        self._link = link
        self._notary = notary
        self._on_result = on_result
        self._orders = 0
        self._question: Message | None = None

    @property
    def playing(self) -> "Game | Sitting | None":
        return self.game if self.game and not self.game.over else None

    @property
    def buying(self) -> bool:
        return bool(self.order or self.bought)

    @property
    def signing(self) -> bool:
        return bool(self.jobs and self.order and not self.order.message)

    @property
    def in_play(self) -> bool:
        return bool(self.playing or self.buying or any(self.held.values()))

    def offer(self, offer_id: str) -> "Offer | None":
        for offer in self.offers:
            if offer.id == offer_id:
                return offer
        return None

    def buy(self, choice: "Choice") -> None:
        if self.submit(choice):
            self.choice = choice

    def submit(self, choice: "Choice | Move") -> bool:
        """Sign and send it, unless another is under way."""
        if self.account is not None and not self.buying:
            self._orders += 1
            order_id = f"{self._serial}-{self._link.counter}-{self._orders}"
            self.order = Order(order_id, self.account, choice)
            self.jobs.insert(0, self._place(self.order))
            return True
        return False

    def ask(self, topic: str, index: int) -> None:
        self.page, self._question = None, {"type": "ask", "topic": topic, "index": index}
        self.send(self._question)

    def take(self, message: "Message") -> bool:
        """False if the message is of no type that a seat knows."""
        kind, game = "take_" + message["type"], self.game
        if hasattr(self, "_" + kind):
            getattr(self, "_" + kind)(message)
        elif not hasattr(game, kind):
            return hasattr(Game, kind)
        elif game and game.id == message["game"]:
            getattr(game, kind)(message)
        return True

    def work(self) -> bool:
        """Do one slice of signing or verifying. True if that finished a job."""
        job = self.jobs.pop(0)
        if next(job, True):
            return True
        self.jobs.insert(0, job)
        return False

    def _take_welcome(self, message: "Message") -> None:
        self.hall, self.number = message["hall"], message["seat"]
        self.idle_ms, self.play_money = message["idle_ms"], message["play_money"]
        self.ready, self.game, self.offers = False, None, []

    def _take_ready(self, message: "Message") -> None:
        self.ready = True
        self.lockups.reconnected()
        for unanswered in (self.order and self.order.message, self._question):
            if unanswered:
                self.send(unanswered)

    def _take_status(self, message: "Message") -> None:
        self.enabled, self.mode = message["enabled"], message["mode"]
        self.reason = message["reason"]
        if self.lockups.take_status(self.enabled):
            self.ready = False
            self._link.restart()  # whatever came during the fault is suspect

    def _take_player(self, message: "Message") -> None:
        if message["account"] != self.account:
            self.game = self.choice = self.page = self._question = None
        self.account, self.locked = message["account"], message["locked"]
        self.balance_cents = message["balance_cents"]
        self.credits, self.held = message["credits"], dict(message["held"])
        last = message["last"]
        self.last = last and (last["title"], last["stake_cents"], last["prize_cents"])

    def _take_lobby(self, message: "Message") -> None:
        self.offers = [Offer(fields) for fields in message["offers"]]

    def _take_page(self, message: "Message") -> None:
        if self._question and self._question["topic"] == message["topic"]:
            self.page, self._question = message, None

    def _take_refused(self, message: "Message") -> None:
        order = self.order
        if order and message["request"] == order.kind and message["order"] in (order.id, ""):
            self.order = None
        elif message["request"] == "ask":
            self._question = None
        elif message["request"] == "claim" and isinstance(self.game, Game):
            self.game.claimed = "refused"

    def _take_game(self, message: "Message") -> None:
        self.game = None  # so that the heap need not hold both
        self.game = Game(message)

    def _take_sit(self, message: "Message") -> None:
        self.game = None
        from firmware.terminal.table.sitting import Sitting

        self.game = Sitting(message)

    def _take_receipt(self, message: "Message") -> None:
        receipt = json.loads(message["text"])
        # A receipt for another order is an old answer, perhaps to an order from before a restart.
        if self.order and receipt["order"] == self.order.id:
            order, self.order = self.order, None
            order.check(receipt)
            if order.kind == "order":
                self.bought, self.bought_ms = receipt["game"], _AWAIT_MS
        self._queue(self._verify(message))

    def _take_seal(self, message: "Message") -> None:
        if self.game:
            self.game.take_seal(json.loads(message["text"]))
            self.game.unproved_seals += 1
            self._queue(self._prove_seal(message, self.game))

    def _take_result(self, message: "Message") -> None:
        fields = json.loads(message["text"])
        result = Result(fields)
        if result.account != self.account:
            raise Fault("The result belongs to another account.")
        game = self.game if self.game and self.game.id == result.game else None
        if game:
            game.take_result(fields)
            game.over = result.final
        self._queue(self._prove_result(message, game, result, self.ready))

    def _queue(self, job: "Job") -> None:
        while len(self.jobs) >= _MOST_JOBS:
            self.work()
        self.jobs.append(job)

    def _place(self, order: Order) -> "Job":
        yield from order.sign(self._notary)
        if self.ready and order.message:
            self.send(order.message)

    def _verify(self, message: "Message") -> "Job":
        kind = message["type"]
        if not (yield from self._notary.verify(kind, message["text"], message["signature"])):
            raise Fault(f"The hall's signature on a {kind} is false.")

    def _prove_seal(self, message: "Message", game: "Game | Sitting") -> "Job":
        yield from self._verify(message)
        game.unproved_seals -= 1

    def _prove_result(
        self, message: "Message", game: "Game | Sitting | None", result: Result, news: bool
    ) -> "Job":
        yield from self._verify(message)
        if news and result.account == self.account:
            self._on_result(game, result)
        if game:
            game.result = result
            if result.final:
                if isinstance(game, Game):
                    game.hand.daub_all()
                game.reveal_ms = REVEAL_MS * news

"""A terminal on both interpreters, with a hall that the test speaks for.

The link carries plain messages and signatures are hashes, so a test costs no Ed25519.
"""

import json
from hashlib import sha256

from firmware.terminal.terminal import Terminal

ABOUT = {
    "firmware": "9f3c1a7be2d04856" * 4,
    "version": "0.1.0",
    "build": "release",
    "board": "waveshare-lcd-2",
    "interpreter": "micropython 1.29.0",
}
ROWS = [31 << 5 * row for row in range(5)]
LINES = ROWS + [0x108421 << column for column in range(5)] + [0x1041041, 0x111110]
SLICES = 5


def mark(kind, text):
    return sha256((kind + text).encode()).digest().hex()


def signed(kind, **fields):
    text = json.dumps(fields)
    return {"type": kind, "text": text, "signature": mark(kind, text)}


class Notary:
    def sign(self, kind, text):
        for _ in range(SLICES):
            yield
        return mark(kind, text)

    def verify(self, kind, text, signature):
        return (yield from self.sign(kind, text)) == signature


class Link:
    def __init__(self):
        self.up, self.problem, self.counter, self.sent = False, "", 0, []

    def opened(self):
        self.up, self.problem = True, ""
        self.counter += 1

    def closed(self, problem=""):
        self.up, self.problem = False, problem

    restart = closed

    def tick(self, now_ms):
        pass

    def receive(self, data):
        return json.loads(data)

    def send(self, message):
        if self.up:
            self.sent.append(message)
        return self.up

    def outgoing(self):
        return b""


class Identity:
    serial, seat = "HW-0007", 7


def shuffled(size, seed):
    numbers = list(range(1, size + 1))
    for at in range(size - 1, 0, -1):
        other = sha256(f"{seed}/{at}".encode()).digest()[0] % (at + 1)
        numbers[at], numbers[other] = numbers[other], numbers[at]
    return numbers


def face(seed, depth=1):
    columns = [shuffled(15, f"{seed}/{column}") for column in range(5)]
    return bytes(
        0 if (row, column) == (2, 2) else columns[column][row * depth + layer] + 15 * column
        for row in range(5)
        for column in range(5)
        for layer in range(depth)
    )


def offer(name="regular", **changes):
    fields = {"offer": name, "title": "Regular Bingo", "pattern": "Any line", "prize": "$50.00"}
    fields.update(prices_cents=[100], most=30, step=1, unit="card", instant=False, picks=0)
    fields.update(spots=[], note="", ms=0, long_odds=False)
    return dict(fields, **changes)


def player(**changes):
    fields = {"type": "player", "account": 1042, "locked": False, "balance_cents": 4250}
    fields.update(credits={}, held={}, last=None)
    return dict(fields, **changes)


def status(enabled=True, mode="play", reason=""):
    return {"type": "status", "enabled": enabled, "mode": mode, "reason": reason}


def refused(request, message, order=""):
    return {"type": "refused", "request": request, "order": order, "code": "no", "message": message}


class Deal:
    """The messages of one game. `first` are the balls that its draw begins with."""

    def __init__(self, faces, first=(), shapes=LINES, labels=None, **changes):
        game = {"type": "game", "game": "g1", "offer": "regular", "title": "Regular Bingo"}
        game.update(rows=5, columns=5, depth=1, size=75, letters="BINGO", free=True, keyed=False)
        game.update(daub="automatic", claim="press", stake_cents=100 * len(faces), again=False)
        game.update(show="", words=[], given=[])
        self.game = game = dict(game, **changes)
        self.id, self.shapes, self.at = game["game"], shapes, 0
        self.cards = [
            [1001 + at, bytes(numbers).hex(), labels[at] if labels else ""]
            for at, numbers in enumerate(faces)
        ]
        self.numbers = [n for n in range(1, game["size"] + 1) if n not in game["given"]]
        rest = [n for n in shuffled(game["size"], self.id) if n in self.numbers and n not in first]
        self.order = list(first) + rest
        self.links = [bytes(32)]
        for ball in reversed(self.order):
            self.links.insert(
                0, sha256(bytes([self.numbers.index(ball) + 1]) + self.links[0]).digest()
            )

    def _message(self, kind, **fields):
        return dict(fields, type=kind, game=self.id)

    def opening(self, phase="calling", balls=0, **stage):
        self.at = 0
        messages = [self.game]
        for at in range(0, len(self.cards), 30):
            messages.append(self._message("cards", cards=self.cards[at : at + 30]))
        messages.append(self.stage(**stage))
        if not self.game["keyed"]:
            messages.append(self.seal())
        return messages + ([self.balls(balls)] if balls else []) + [self.phase(phase)]

    def stage(self, **changes):
        fields = {"index": 0, "count": 1, "title": "Any line", "prize": "$50.00", "avoid": False}
        return self._message(
            "stage", **dict(fields, **dict({"shapes": self.shapes, "barred": []}, **changes))
        )

    def seal(self):
        numbers, chain = bytes(self.numbers).hex(), self.links[0].hex()
        return signed("seal", game=self.id, draw=1, book="b", chain=chain, numbers=numbers)

    def balls(self, count=1, passed=(), wild=()):
        at, self.at = self.at, self.at + count
        link = "" if self.game["keyed"] else self.links[self.at].hex()
        balls = self.order[at : self.at]
        return self._message("balls", at=at, balls=balls, link=link, passed=passed, wild=wild)

    def phase(self, phase, note="", ms=0):
        return self._message("phase", phase=phase, note=note, ms=ms)

    def result(self, prize_cents=0, **changes):
        wins = [{"title": "Any line", "cards": [1001], "cents": prize_cents}] * bool(prize_cents)
        fields = {"game": self.id, "account": 1042, "final": True, "void": False, "show": []}
        fields.update(balls=bytes(self.order[: self.at]).hex(), wins=wins, note="", held_cents=0)
        fields.update(stake_cents=self.game["stake_cents"], prize_cents=prize_cents)
        return signed("result", **dict(fields, **changes))


class Bench:
    def __init__(self, canvas=None, now_ms=0):
        self.link, self.now_ms = Link(), now_ms
        self.terminal = Terminal(Identity, self.link, Notary(), ABOUT, canvas)
        self.settle()

    def connect(self, *game, offers=None, enabled=True, mode="play", **who):
        self.terminal.opened()
        welcome = {"type": "welcome", "hall": "Riverside Hall", "seat": 7, "idle_ms": 60_000}
        lobby = {"type": "lobby", "offers": [offer()] if offers is None else offers}
        snapshot = [dict(welcome, play_money=False), status(enabled, mode), player(**who), lobby]
        return self.tell(*(snapshot + list(game) + [{"type": "ready"}]))

    def feed(self, *messages):
        self.terminal.receive(json.dumps(messages))

    def tell(self, *messages):
        self.feed(*messages)
        return self.settle()

    def settle(self):
        while self.terminal.tick(self.now_ms):
            pass
        return self

    def wait(self, ms, step_ms=50):
        for _ in range(ms // step_ms):
            self.now_ms = (self.now_ms + step_ms) % 2**30
            self.settle()
        return self

    def press(self, *labels):
        for label in labels:
            keys = self.screen["keys"]
            assert label in keys, f"no {label} among {keys} on {self.screen['screen']}"
            self.terminal.press(keys.index(label))
            self.settle()
        return self

    def choose(self, name):
        names = [row[0] for row in self.body["rows"]]
        while names[self.body["selected"]] != name:
            self.press("DOWN")
        return self.press("CHOOSE")

    def sent(self, kind):
        return [message for message in self.link.sent if message["type"] == kind]

    def receipt(self, game="g1", kind="order", **changes):
        order = json.loads(self.sent(kind)[-1]["text"])
        fields = {"order": order["id"], "game": game, "account": order["account"]}
        fields.update(cards=list(range(1001, 1001 + order.get("cards", 0))), cents=order["cents"])
        return signed("receipt", **dict(fields, **changes))

    @property
    def screen(self):
        return self.terminal.describe()

    @property
    def name(self):
        return self.screen["screen"]

    @property
    def body(self):
        return self.screen["body"]

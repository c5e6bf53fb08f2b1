"""The messages of a table of playing cards, for the bench. It runs on both interpreters."""

from hashlib import sha256

from tests.firmware.terminal.bench import offer, shuffled, signed

RANKS = "A23456789TJQK"
BETS = [["check", "Check", 0], ["bet", "Bet", 50], ["fold", "Fold", 0]]
CALLS = [["call", "Call", 50], ["raise", "Raise", 100], ["fold", "Fold", 0]]
SLAP = [["slap", "Slap", 0]]
REVIEW = [["next", "Next", 0], ["leave", "Leave", 0]]


def cards(names):
    return bytes(RANKS.index(name[0]) + 13 * "cdhs".index(name[1]) + 1 for name in names.split())


def seat_offer(**changes):
    fields = {"title": "High-Low", "pattern": "Highest and lowest totals", "prize": "The pot"}
    fields.update(unit="seat", most=1, most_cents=1100)
    return offer("table", **dict(fields, **changes))


def working(names, decimal, bits, score, in_order=True):
    fields = {"cards": cards(names).hex(), "in_order": in_order, "decimal": decimal, "bits": bits}
    return dict(fields, binary=int(bits, 2), score=score)


class Dealer:
    """One deck, which begins with `hand`. The table's cards are turned from behind it."""

    def __init__(self, hand="Kh 9c 5s 3c 2s", kind="cards", size=52, game="t1", draw=1):
        self.id, self.kind, self.draw, self.hand = game, kind, f"d{draw}", cards(hand)
        rest = [card for card in shuffled(size, game) if card not in list(self.hand)]
        self.order, self.shown = self.hand + bytes(rest), b""
        self.chain = bytes(32)
        for card in reversed(self.order):
            self.chain = sha256(bytes([card]) + self.chain).digest()

    def sit(self, title="High-Low"):
        return {"type": "sit", "game": self.id, "offer": "table", "title": title, "kind": self.kind}

    def seal(self):
        numbers = bytes(sorted(self.order)).hex()
        fields = {"game": self.id, "draw": self.draw, "book": "b", "chain": self.chain.hex()}
        return signed("seal", numbers=numbers, **fields)

    def joining(self, **changes):
        return self.table(**dict({"phase": "joining", "hand": "", "hand_at": ""}, **changes))

    def opening(self, **changes):
        return [self.sit("BINO" if self.kind == "bino" else "High-Low"), self.seal()] + [
            self.table(**changes)
        ]

    def table(self, turned=0, **changes):
        held = len(self.hand)
        self.shown = self.order[held : held + turned]
        fields = {"type": "table", "game": self.id, "phase": "playing", "note": "", "ms": 0}
        fields.update(moves=[], turn=1, stake_cents=100, pot_cents=300, jackpot_cents=0, covered=0)
        fields.update(hand=self.hand.hex(), hand_at=bytes(range(1, held + 1)).hex())
        fields.update(shown=self.shown.hex(), hand_draw=self.draw, shown_draw=self.draw)
        fields.update(shown_at=bytes(range(held + 1, held + turned + 1)).hex())
        fields.update(face_down=0, players=2, seats=[])
        if self.kind == "bino":
            sheet = [["Seat 7", [0], 0, "", True], ["Seat 2", [0], 0, "", False]]
            bino = {"round": 1, "rounds": 5, "hand": 1, "hands": 5, "practice": False}
            bino.update(sheet=sheet, working=None, best=None)
            changes["bino"] = dict(bino, **changes.get("bino", {}))
            fields.update(stake_cents=0, pot_cents=0)
        return dict(fields, **changes)

    def deck(self, **changes):
        fields = {"type": "deck", "game": self.id, "draw": self.draw, "order": self.order.hex()}
        return dict(dict(fields, link=bytes(32).hex()), **changes)

    def result(self, prize_cents=0, **changes):
        wins = [{"title": "High hand", "cards": [1], "cents": prize_cents}] * bool(prize_cents)
        fields = {"game": self.id, "account": 1042, "final": True, "void": False, "show": []}
        fields.update(balls=self.shown.hex(), hand=self.hand.hex(), wins=wins, note="")
        fields.update(stake_cents=100, prize_cents=prize_cents, held_cents=0)
        return signed("result", **dict(fields, **changes))

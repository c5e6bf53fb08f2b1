"""A verifier that follows docs/formats.md and docs/draw.md, and imports nothing from Hardway.

It shows that those pages are enough to recompute a witnessed session of terminal sales. It takes
its defaults from their tables, and asserts.
"""

import base64
import hmac
import json
import re
from collections import Counter, deque
from decimal import Decimal
from hashlib import sha256
from pathlib import Path
from types import SimpleNamespace

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

FORMATS = (Path(__file__).parents[2] / "docs/formats.md").read_text(encoding="utf-8")


def documented():
    """For each entry type and value: its fields, each with its default or "", and its whole row."""
    rows = {}
    for table in re.findall(r"^\| \w+ \| Fields \|.*\n.*\n((?:\|.*\n)+)", FORMATS, re.M):
        for row in table.splitlines():
            name, fields = row.split("|")[1:3]
            rows[name.strip(" `")] = dict(re.findall(r"`(\w+)`(?: = ([^,\s]+))?", fields)), row
    return rows


DOCUMENTED = documented()


def read(name, value):
    defaults = {field: json.loads(text) for field, text in DOCUMENTED[name][0].items() if text}
    return SimpleNamespace(**defaults | value)


def root(lines):
    if len(lines) == 1:
        return sha256(b"\0" + lines[0]).digest()
    k = 1 << (len(lines) - 1).bit_length() - 1
    return sha256(b"\1" + root(lines[:k]) + root(lines[k:])).digest()


def hkdf(secret, salt, info, length):
    key, block, stream = hmac.digest(salt, secret, "sha256"), b"", b""
    for count in range(1, length // 32 + 1):
        stream += (block := hmac.digest(key, block + info + bytes([count]), "sha256"))
    return stream


def verify_signature(key, signature, message):
    Ed25519PublicKey.from_public_bytes(bytes.fromhex(key)).verify(bytes.fromhex(signature), message)


class Game:
    def __init__(self, rules, perm):
        self.rules, self.perm = rules, perm
        self.balls, self.claims = read("Balls", rules.balls), read("Claims", rules.claims)
        cards = read("Cards", rules.cards)
        sizes = {"90-ball": 90, "words": len(cards.words), "chips": self.balls.size}
        self.size, self.depth = sizes.get(cards.kind, 75), 1 + (cards.kind == "double-action")
        given = {"odd": range(1, 76, 2), "even": range(2, 76, 2), None: ()}[self.balls.given]
        self.call, self.marks = len(given), {0: 0} | dict.fromkeys(given, len(given))
        self.early = len(given) + self.balls.before
        self.sales, self.faces, self.stakes, self.called, self.claimed = {}, {}, Counter(), [], []
        self.settled, self.decks = 0, {}

    def mark(self, ball):
        self.call += ball not in self.marks
        digit, wild = ball % 10, self.balls.wild if not self.called else None
        marked = [n for n in range(1, 76) if wild == "standard" and n % 10 == digit]
        if wild == "forwards-backwards" and 0 < digit < 8 - self.balls.wild_skips_seven:
            marked = [n for n in range(1, 76) if digit in divmod(n, 10)]
        self.marks = dict.fromkeys([ball, *marked], self.call) | self.marks
        self.called.append(ball)

    def has(self, card, pattern, within):
        marked = (at for at, n in enumerate(self.faces[card]) if self.marks.get(n, 999) <= within)
        squares = sum({1 << at // self.depth for at in marked})
        return any(shape & squares == shape for shape in pattern["shapes"])

    def worth(self, prize, card, sales=0):
        """Its cash, and the price of its free games."""
        prize, price = read("Prize", prize), self.sales[card].price_cents
        cash = int(sales * Decimal(prize.sales_percent) / 100) + int(price * Decimal(prize.times))
        free = prize.free_games
        return prize.cents + cash, free["cards"] * free["price_cents"] if free else 0

    def table_prize(self, card):
        before, after = self.called[: self.balls.before], self.called[self.balls.before :]
        for spot in (read("Spot", each) for each in self.rules.spots):
            if spot.name == self.sales[card].spot:
                numbers, times = spot.numbers, spot.times
                if spot.between:
                    numbers = range(min(before) + 1, max(before))
                    times = next(g["times"] for g in spot.between if g["numbers"] >= len(numbers))
                return self.worth({"times": times} if set(numbers) & set(after) else {}, card)
        won = (a for a in self.rules.paytable if self.has(card, a["pattern"], a["within"]))
        return max((self.worth(award["prize"], card) for award in won), key=sum, default=(0, 0))


class Verifier:
    """Each method takes the entry of its name, and yields the transfers that are due from it."""

    def __init__(self, folder):
        self.folder, self.lines = folder, (folder / "journal.jsonl").read_bytes().splitlines()
        self.rules, self.perms, self.keys, self.games, self.draws = {}, {}, {}, {}, {}
        self.balances, self.counts = Counter(), Counter()
        self.origin, _, key = (folder / "hall.vkey").read_text().split("+", 2)
        self.key = base64.b64decode(key)[1:].hex()

    def verify(self):
        text, _, signature = (self.folder / "checkpoint").read_bytes().partition(b"\n\n")
        assert text + b"\n" == self.checkpoint(len(self.lines))
        verify_signature(self.key, base64.b64decode(signature.split()[2])[4:].hex(), text + b"\n")
        due, signer = deque(), (self.origin, self.key)
        for number, line in enumerate(self.lines, 1):
            self.line = number
            entry = read((fields := json.loads(line))["type"], fields)
            self.counts[entry.type] += 1
            if entry.type == "transfer":
                moved = (entry.id, fields["from"], entry.to, entry.cents, entry.reason)
                assert moved == due.popleft() if due else entry.reason in ("deposit", "cash-out")
                self.balances.update({fields["from"]: -entry.cents, entry.to: entry.cents})
                continue
            assert not due
            check = getattr(self, entry.type.replace(".", "_"), lambda *_: None)
            dues = check(entry, self.games.get(fields.get("game"))) or ()
            for place, (source, to, cents, why) in enumerate((d for d in dues if d[2]), 1):
                ends = (source, to) if cents > 0 else (to, source)
                due.append((f"{self.line}/{place}", *ends, abs(cents), why))
        assert (self.origin, self.key) == signer
        return self

    def checkpoint(self, size):
        return (
            f"{self.origin}\n{size}\n".encode() + base64.b64encode(root(self.lines[:size])) + b"\n"
        )

    def statement(self, kind, text):
        return f"hardway/v1/{kind}\n{self.origin}\n{text}".encode()

    def journal_opened(self, e, _):
        self.origin, self.key = e.origin, e.hall_key

    def key_changed(self, e, _):
        fields = {"old_key": self.key, "origin": e.origin, "hall_key": e.hall_key}
        signed = self.statement("key", json.dumps(fields, separators=(",", ":")))
        verify_signature(self.key, e.old_signature, signed)
        verify_signature(e.hall_key, e.signature, signed)
        self.journal_opened(e, _)

    def rules_published(self, e, _):
        text = self.lines[self.line - 1].decode().partition('"rules":')[2]
        assert (
            sha256(text[: json.JSONDecoder().raw_decode(text)[1]].encode()).hexdigest() == e.digest
        )
        self.rules[e.digest] = read("Rules", e.rules)

    def perm_registered(self, e, _):
        file = (self.folder / f"perms/{e.digest}.csv").read_bytes()
        assert (sha256(file).hexdigest(), root(file.splitlines()).hex()) == (e.digest, e.root)
        rows = (list(map(int, row.split(b","))) for row in file.splitlines()[1:])
        self.perms[e.digest] = {number: face for number, *face in rows}

    def terminal_enrolled(self, e, _):
        self.keys[e.terminal] = e.public_key

    def game_opened(self, e, _):
        self.games[e.game] = Game(self.rules[e.rules], self.perms.get(e.perm))

    def cards_sold(self, e, game):
        verify_signature(self.keys[e.terminal], e.signature, self.statement("order", e.order))
        order, cost = read("Order", json.loads(e.order)), e.price_cents * len(e.cards)
        assert (f"player:{order.account}", order.cents) == (e.account, cost)
        for card in e.cards:
            game.sales[card] = e
            game.faces[card] = game.perm[card] if game.perm else [*sorted(e.picks), *[0] * 5]
        game.stakes[e.account] += cost
        credit = f"credit:{e.account}:{game.rules.name}"
        yield credit, f"game:{e.game}", min(cost, self.balances[credit]), "purchase"
        yield e.account, f"game:{e.game}", max(cost - self.balances[credit], 0), "purchase"

    def cards_returned(self, e, game):
        game.sales = {card: sale for card, sale in game.sales.items() if sale.account != e.account}
        yield f"game:{e.game}", e.account, game.stakes.pop(e.account), "return"

    def draw_committed(self, e, game):
        left = [n for n in range(1, game.size + 1) if n not in game.marks]
        e.numbers = left if e.decides in ("before", "balls") else range(1, e.size + 1)
        e.called, self.draws[e.draw] = [], e

    def draw_closed(self, e, _):
        self.draws[e.draw].closed = self.line

    def draw_sealed(self, e, _):
        draw = self.draws[e.draw]
        draw.seal, draw.book = e, root(self.lines[: draw.closed])
        seal = {"game": e.game, "draw": e.draw, "book": draw.book.hex(), "chain": e.chain}
        text = json.dumps(seal | {"numbers": bytes(draw.numbers).hex()}, separators=(",", ":"))
        verify_signature(self.key, e.signature, self.statement("seal", text))
        verify_signature(draw.witness_key, e.witness, self.checkpoint(draw.closed))

    def ball_called(self, e, game):
        self.draws[e.draw].called.append(e.ball)
        game.mark(e.ball)

    def ball_keyed(self, e, game):
        game.mark(e.ball)

    def card_dealt(self, e, game):
        game.faces[e.card] = list(bytes.fromhex(e.face))

    def draw_revealed(self, e, game):
        draw, secret = self.draws.pop(e.draw), bytes.fromhex(e.secret)
        assert sha256(b"hardway/v1/commit" + secret).hexdigest() == draw.commitment
        if not e.balls:
            return
        salt, left, order = (
            draw.book + bytes.fromhex(draw.seal.witness),
            [*range(1, draw.size + 1)],
            [],
        )
        stream = hkdf(secret, salt, b"hardway/v1/draw", 1024)
        for word in (int.from_bytes(stream[at : at + 4]) for at in range(0, 1024, 4)):
            if left and word < 2**32 - 2**32 % len(left):
                order.append(left.pop(word % len(left)))
        link = hkdf(secret, salt, b"hardway/v1/chain", 32)
        for number in reversed(order):
            link = sha256(bytes([number]) + link).digest()
        assert (link.hex(), order[: len(e.balls)]) == (draw.seal.chain, e.balls)
        if draw.decides == "deck":
            game.decks[draw.card] = order
        elif draw.decides == "card":
            columns = [[n for n in order if (n - 1) // 15 == column] for column in range(5)]
            columns[2].insert(2, 0)
            assert game.faces[draw.card] == [column[row] for row in range(5) for column in columns]
        elif draw.decides == "horses":
            horses = [list(range(horse, 76, 15)) for horse in e.balls]
            assert [game.faces[card] for card in sorted(game.faces)] == horses
        else:
            assert draw.called == [draw.numbers[number - 1] for number in e.balls]

    def claim_made(self, e, game):
        stage = read("Stage", game.rules.stages[game.settled])
        assert e.call == game.call
        assert stage.wins != "first" or all(game.has(c, stage.pattern, e.call) for c in e.cards)
        game.claimed += e.cards

    def stage_settled(self, e, game):
        stage, stakes = read("Stage", game.rules.stages[e.stage]), f"game:{e.game}"
        prize, sales, count = stage.prize, game.stakes.total(), len(game.claimed)
        if stage.jackpot:
            jackpot = read("Jackpot", stage.jackpot)
            pool, added = (
                f"jackpot:{jackpot.name}",
                int(sales * Decimal(jackpot.sales_percent) / 100),
            )
            yield "house", pool, max(jackpot.seed_cents - self.balances[pool], 0), "seed"
            yield stakes, pool, added, "contribution"
            assert e.jackpot == (game.call <= max(jackpot.within, game.early))
            if e.jackpot:
                prize = {"cents": max(self.balances[pool], jackpot.seed_cents) + added}
                yield pool, stakes, prize["cents"], "jackpot"
                yield "house", pool, jackpot.seed_cents, "seed"
        shares, step = [], game.claims.round_up_cents
        for place, card in enumerate(sorted(game.claimed)):
            cash, free = game.worth(prize, card, sales)
            share = (
                -(-cash // (count * step)) * step
                if step
                else cash // count + (place < cash % count)
            )
            shares.append((card, cash and max(share, game.claims.least_share_cents), free))
        game.claimed, game.settled = [], game.settled + 1
        yield from self.prizes(e, shares)

    def table_settled(self, e, game):
        cards = [card for card, sale in game.sales.items() if sale.account == e.account]
        won = [(card, *game.table_prize(card)) for card in cards if any(game.table_prize(card))]
        yield from self.prizes(e, won)
        if read("Sales", game.rules.sales).schedule == "standing":
            paid = sum(cash + free for _, cash, free in won)
            yield f"game:{e.game}", "house", game.stakes.pop(e.account) - paid, "settlement"
            game.sales = {card: sale for card, sale in game.sales.items() if card not in cards}

    def prizes(self, e, expected):
        wins = [read("Win", win) for win in e.wins]
        assert [(win.card, win.cents, win.free_cents) for win in wins] == expected
        for win in wins:
            yield f"game:{e.game}", "held:" * win.held + win.account, win.cents, "prize"
            yield f"game:{e.game}", f"credit:{win.account}:{win.free_game}", win.free_cents, "prize"

    def game_voided(self, e, game):
        return [(f"game:{e.game}", who, stake, "refund") for who, stake in game.stakes.items()]

    def game_ended(self, e, _):
        yield f"game:{e.game}", "house", self.balances[f"game:{e.game}"], "settlement"

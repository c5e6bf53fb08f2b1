"""What the database on disk says, read with no code of the hall's, against what was told."""

import json
import sqlite3
from collections import Counter, defaultdict
from contextlib import closing


class Reckoning:
    def __init__(self, database):
        self._address = f"{database.as_uri()}?mode=ro"  # It leaves the log for the server to find.
        self._lines, self._balances = 0, Counter()
        self._sales, self._cash, self._chains = {}, {}, {}
        self._balls, self._paid, self._ended = defaultdict(list), Counter(), set()

    def compare(self, told):
        """Whatever was told before now must be on disk now."""
        messages = [told.get() for _ in range(told.qsize())]
        with closing(sqlite3.connect(self._address, uri=True)) as database:
            query = "SELECT line, body FROM journal WHERE line > ? ORDER BY line"
            for line, body in database.execute(query, (self._lines,)):
                self._lines = line
                self._read(json.loads(body))
        for message in messages:
            assert self._bears_out(message), message

    def _read(self, entry):
        match entry["type"]:
            case "cards.sold":
                order = json.loads(entry["order"])["id"]
                assert order not in self._sales, f"{order} was sold twice"
                cents = len(entry["cards"]) * entry["price_cents"]
                self._sales[order] = (entry["game"], entry["cards"], cents)
            case "draw.sealed":
                assert self._chains.setdefault(entry["draw"], entry["chain"]) is entry["chain"]
            case "ball.called":
                self._balls[entry["game"]].append(entry["ball"])
            case "game.ended":
                self._ended.add(entry["game"])
            case "transfer":
                source, target = entry["from"], entry["to"]
                self._balances.update({source: -entry["cents"], target: entry["cents"]})
                player = source if source.startswith("player:") else target
                assert entry["id"] not in self._cash, f"{entry['id']} was paid twice"
                self._cash[entry["id"]] = self._balances[player]
                if entry["reason"] == "prize":
                    self._paid[source, target] += entry["cents"]

    def _bears_out(self, told):
        balls = self._balls[told.get("game")]
        match told["type"]:
            case "receipt":
                return self._sales.get(told["order"]) == (
                    told["game"],
                    told["cards"],
                    told["cents"],
                )
            case "seal":
                return self._chains.get(told["draw"]) == told["chain"]
            case "balls":
                return balls[told["at"] :][: len(told["balls"])] == told["balls"]
            case "result":
                paid_cents = self._paid[f"game:{told['game']}", f"player:{told['account']}"]
                ended = told["game"] in self._ended or not told["final"]
                return ended and (paid_cents, bytes(balls).hex()) == (
                    told["prize_cents"],
                    told["balls"],
                )
        return self._cash.get(told["id"]) == told["balance_cents"]

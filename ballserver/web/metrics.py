"""Prometheus metrics (docs/running.md). They name no player and no member of staff."""

import secrets
from collections import Counter as Tally
from collections.abc import Iterator

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from ballserver.hall.hall import Turn
from ballserver.journal import entries
from ballserver.journal.entries.money import Transfer
from ballserver.ledger import accounts
from ballserver.private import write_private
from ballserver.server.server import Server

TOKEN_FILE = "metrics.token"


class Metrics(Collector):
    def __init__(self, server: Server) -> None:
        self._server = server
        self.token = _token(server)
        self.registry = registry = CollectorRegistry()
        registry.register(self)
        ProcessCollector(registry=registry)
        self._entries = Counter(
            "hardway_entries", "Journal entries made.", ["type"], registry=registry
        )
        self._cents = Counter(
            "hardway_transferred_cents", "Money moved.", ["reason"], registry=registry
        )
        self._requests = Counter(
            "hardway_requests", "Console requests.", ["route", "status"], registry=registry
        )
        self._seconds = Histogram(
            "hardway_request_seconds", "Time to answer, waits for news apart.", registry=registry
        )

    def see(self, turn: Turn) -> None:
        for kind, count in Tally(map(type, turn.entries)).items():
            self._entries.labels(entries.type_of(kind)).inc(count)
        cents: Tally[str] = Tally()
        for entry in turn.entries:
            if isinstance(entry, Transfer):
                cents[entry.reason] += entry.cents
        for reason, total in cents.items():
            self._cents.labels(reason).inc(total)

    def count_request(self, route: str, status: int, seconds: float) -> None:
        self._requests.labels(route, status).inc()
        if route != "pulse":
            self._seconds.observe(seconds)

    def collect(self) -> Iterator[GaugeMetricFamily]:
        healthy = not self._server.trouble
        yield GaugeMetricFamily("hardway_healthy", "Whether the last turn committed.", healthy)
        if not healthy:
            return
        state = self._server.hall.state
        terminals, lineup = state.fleet.terminals.values(), state.lineup
        tables = [game for game in lineup.games.values() if game.rules.at_table]
        for name, about, value in (
            ("journal_lines", "The journal's length.", state.tree.size),
            ("session_open", "Whether a session is open.", lineup.session is not None),
            ("games_in_play", "Games being called.", sum(g.closed for g in lineup.games.values())),
            ("tables_in_play", "Those of them at card tables.", sum(g.closed for g in tables)),
            ("table_players", "Players at card tables.", sum(len(g.hands) for g in tables)),
            ("terminals_enrolled", "Terminals enrolled.", len(terminals)),
            ("terminals_linked", "Terminals on the link.", sum(t.linked for t in terminals)),
            ("terminals_seated", "Terminals in use.", sum(bool(t.account) for t in terminals)),
            ("terminals_faulty", "Terminals with a fault.", sum(bool(t.fault) for t in terminals)),
        ):
            yield GaugeMetricFamily(f"hardway_{name}", about, value)
        totals: Tally[str] = Tally()
        for account, cents in state.ledger.balances.items():
            totals[accounts.kind_of(account)] += cents
        balances = GaugeMetricFamily("hardway_balance_cents", "Ledger totals.", labels=["kind"])
        for kind, cents in totals.items():
            balances.add_metric([kind], cents)
        yield balances


def _token(server: Server) -> str:
    path = server.folder.path / TOKEN_FILE
    if not (path.exists() and path.read_bytes().strip()):
        write_private(path, secrets.token_hex(32).encode())
    return path.read_text(errors="replace").strip()

"""All the terminals on the link: their messages become commands, and turns become their news."""

from collections.abc import Callable
from functools import partial

from ballserver.hall.commands import fleet
from ballserver.hall.hall import Hall, Turn
from ballserver.hall.requests import UNAVAILABLE, Answer, Request
from ballserver.hall.situation import LINK_KEY, Presence
from ballserver.journal.entries.base import HALL
from ballserver.journal.entries.fleet import (
    TerminalEnrolled,
    TerminalEntry,
    TerminalRevoked,
    UpdateOrdered,
)
from ballserver.journal.entries.games import BallCorrected, CardsSold, StageSettled
from ballserver.journal.entries.tables import MoveMade
from ballserver.link import incoming, outgoing, pages, rekeying
from ballserver.link.audience import Audience, Seat
from ballserver.link.channel import BadFrame
from ballserver.link.connection import Connection, Port, Session
from ballserver.link.deliveries import Deliveries
from ballserver.link.news import News
from ballserver.link.rations import Rations
from ballserver.updates.courier import Courier

SILENCE_MS = 15_000
_READY = outgoing.message("ready")
_PONG = outgoing.message("pong")

Submit = Callable[[Request, Callable[[Answer], None]], None]
"""Queues a request for the next turn. The callback runs once that turn is durable."""


class Floor:
    def __init__(
        self,
        hall: Hall,
        submit: Submit,
        clock_ms: Callable[[], int],
        silence_ms: int = SILENCE_MS,
        courier: Courier | None = None,
    ) -> None:
        self._hall, self._submit, self._clock_ms = hall, submit, clock_ms
        self._silence_ms = silence_ms
        self._deliveries = Deliveries(courier, lambda command: submit(Request(command), _ignore))
        self._connections: dict[Connection, None] = {}
        self._audience = Audience(hall)
        self._owed: list[Connection] = []
        self._admitted = self._audience.seats
        self._rations = Rations(clock_ms)
        self._unrecorded: dict[str, str] = {}
        """Terminals whose loss came in a turn that failed, and how each was lost."""

    def attach(self, port: Port) -> Connection:
        connection = Connection(port, self._recognise, self._hall.fresh, self._clock_ms())
        self._connections[connection] = None
        return connection

    def detach(self, connection: Connection) -> None:
        self._end(connection, connection.session, "closed")
        self._connections.pop(connection, None)

    def received(self, connection: Connection, data: bytes) -> None:
        try:
            for frame in connection.frames(data, self._clock_ms()):
                session = connection.session
                message = connection.read(frame, self._clock_ms())
                if connection.session is not session:
                    self._end(connection, session, "restarted")
                elif session and message:
                    self._take(connection, session, message)
        except BadFrame as bad:
            self._refuse(connection, bad.code)

    def drop_silent(self) -> None:
        """Call this about once a second."""
        heard_since_ms = self._clock_ms() - self._silence_ms
        for connection in [each for each in self._connections if each.heard_ms < heard_since_ms]:
            self._end(connection, connection.session, "silent")
            connection.refuse("silent", self._clock_ms())
            connection.heard_ms = self._clock_ms()

    def publish(self, turn: Turn) -> None:
        """Bring up to date every terminal that a durable turn concerns."""
        for entry in turn.entries:
            if isinstance(entry, TerminalEntry) and (seat := self._admitted.get(entry.terminal)):
                # Its door, its player or its standing may have kept the buttons dead until now.
                self._hall.presence[entry.terminal].ready_ms = self._clock_ms()
                if isinstance(entry, TerminalRevoked | TerminalEnrolled):
                    code = "cloned" if entry.by == HALL else "unknown-terminal"
                    self._refuse(seat.connection, code)
                elif isinstance(entry, UpdateOrdered):
                    seat.connection.send(self._deliveries.offers(entry))
            elif isinstance(entry, StageSettled | BallCorrected):
                for presence in self._hall.presence.values():
                    presence.outdated |= presence.game == entry.game
        self._audience.publish(turn, self._clock_ms())
        while self._owed:  # A repeated order changes nothing, so its receipt goes alone.
            self._owed.pop().send(())
        self._record_missed_losses()

    def _recognise(self, serial: str) -> tuple[bytes, int] | None:
        terminal = self._hall.state.fleet.terminals.get(serial)
        link_key = self._hall.situation.kept(LINK_KEY, serial) if terminal else None
        if not (terminal and link_key):
            return None
        return link_key, terminal.link.counter if terminal.link else 0

    def _take(self, connection: Connection, session: Session, message: incoming.Message) -> None:
        if message.rationed and not self._rations.take_record(session.serial):
            raise BadFrame("flooding")
        if session.admitted:
            self._hall.presence[session.serial].heard_ms = connection.heard_ms
            self._serve(connection, session, message)
        elif session.waiting is not None:
            session.waiting.append(message)
        elif not isinstance(message, incoming.Hello):
            raise BadFrame("malformed")
        elif rekeying.is_behind(self._hall, message):
            connection.send(rekeying.next_step(self._hall, message))
            raise BadFrame("key")
        else:
            session.waiting = []
            link = message.link(session.serial, session.counter)
            connect = fleet.Connect(link, session.link_key, session.known_counter)
            self._submit(Request(connect), partial(self._admit, connection, session))

    def _admit(self, connection: Connection, session: Session, answer: Answer) -> None:
        terminal = self._hall.state.fleet.terminals.get(session.serial)
        if answer.code == UNAVAILABLE:
            self._rations.give_back(session.serial)
            self._unrecorded.setdefault(session.serial, UNAVAILABLE)
        if connection.session is not session:
            self._note_loss(session, "closed")
        elif answer.code or terminal is None:
            self._refuse(connection, answer.code or "unknown-terminal")
        else:
            if earlier := self._admitted.get(session.serial):
                self._refuse(earlier.connection, "replaced")
            now_ms, session.admitted = self._clock_ms(), True
            self._admitted[session.serial] = Seat(connection, session.view)
            self._hall.presence[session.serial] = Presence(now_ms, now_ms)
            snapshot = session.view.update(News(self._hall, now_ms, self._audience.lobby), terminal)
            connection.send([outgoing.welcome(self._hall.state, terminal), *snapshot, _READY])
            connection.send(self._deliveries.offers(*terminal.updates.values()))
            for message in session.waiting or ():
                self._serve(connection, session, message)

    def _serve(self, connection: Connection, session: Session, message: incoming.Message) -> None:
        serial = session.serial
        match message:
            case incoming.Ping():
                connection.send([_PONG])
            case incoming.Seen():
                presence = self._hall.presence[serial]
                presence.game, presence.seen = message.game, message.balls
                presence.ready_ms, presence.outdated = connection.heard_ms, False
            case incoming.Ask():
                terminal = self._hall.state.fleet.terminals[serial]
                account = "" if terminal.locked else terminal.account
                connection.send([pages.page(self._hall, account, message.topic, message.index)])
            case incoming.Fetch():
                terminal = self._hall.state.fleet.terminals[serial]
                connection.send(self._deliveries.pieces(terminal, message))
            case incoming.Asking():
                reply = partial(self._reply, connection, session, message)
                self._submit(Request(message.command(serial)), reply)

    def _reply(
        self, connection: Connection, session: Session, message: incoming.Asking, answer: Answer
    ) -> None:
        sale, move = answer.find(CardsSold), answer.find(MoveMade)
        free = move and move.move == "slap"  # Or BINO could fill the disk at no cost.
        if sale or (move and not free) or (answer.code == UNAVAILABLE and message.rationed):
            self._rations.give_back(session.serial)
        if connection.session is not session:
            return
        order = message.id if isinstance(message, incoming.Signed) else ""
        if sale:
            session.view.bought = sale.game
            session.outbox.append(outgoing.receipt(self._hall.signer, order, sale))
            self._owed.append(connection)
        elif move:
            session.outbox.append(outgoing.move_receipt(self._hall.signer, order, move))
            self._owed.append(connection)
        elif answer.code == UNAVAILABLE:
            # It may be on disk after all. A new link shows the terminal, and it asks again if not.
            self._refuse(connection, UNAVAILABLE)
        elif answer.code:
            connection.send([outgoing.refused(message.type, answer, order)])

    def _refuse(self, connection: Connection, code: str) -> None:
        session = connection.session
        if not (session and session.admitted):
            self._note_refusal(session.serial if session else "", code)
        self._end(connection, session, code)
        connection.refuse(code, self._clock_ms())

    def _end(self, connection: Connection, session: Session | None, reason: str) -> None:
        if connection.session is session:
            connection.session = None
        if session and session.admitted:
            del self._admitted[session.serial], self._hall.presence[session.serial]
            self._note_loss(session, reason)

    def _note_loss(self, session: Session, reason: str) -> None:
        self._record_loss(fleet.Disconnect(session.serial, session.counter, reason))

    def _record_loss(self, loss: fleet.Disconnect) -> None:
        def answered(answer: Answer) -> None:
            if answer.code == UNAVAILABLE:
                self._unrecorded.setdefault(loss.terminal, loss.reason)

        self._submit(Request(loss), answered)

    def _record_missed_losses(self) -> None:
        unrecorded, self._unrecorded = self._unrecorded, {}
        for serial, reason in unrecorded.items():
            terminal = self._hall.state.fleet.terminals.get(serial)
            if terminal and terminal.link and serial not in self._admitted:
                self._record_loss(fleet.Disconnect(serial, terminal.link.counter, reason))

    def _note_refusal(self, serial: str, code: str) -> None:
        if self._rations.take_refusal(serial, code):
            self._submit(Request(fleet.NoteRefusedLink(serial, code)), _ignore)


def _ignore(_: Answer) -> None:
    pass

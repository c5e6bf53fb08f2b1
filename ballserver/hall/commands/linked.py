"""Pairing with other halls, and acting on what they say. Anything may be said twice."""

from ballserver.draw import link_before
from ballserver.game.game import Game, sealed_away
from ballserver.game.seal import seal_text
from ballserver.hall import conductor
from ballserver.hall.commands.base import Command
from ballserver.hall.linked import terms
from ballserver.hall.situation import Decision, Situation
from ballserver.journal.entries import Entry, games, linked
from ballserver.journal.entries.base import HALL, Ball, Hex
from ballserver.refusal import Refusal


class Pair(Command, frozen=True):
    hall: str
    role: linked.Role
    """The other hall's."""
    key: str
    own_name: str

    def decide(self, s: Situation) -> Decision:
        entry = linked.HallPaired(self.role, self.key, self.own_name, self.by, hall=self.hall)
        terms.check_pairing(s.state.lineup, s.state.hall_key, entry)
        return [entry]


class Part(Command, frozen=True):
    hall: str

    def decide(self, s: Situation) -> Decision:
        terms.check_parting(s.state.lineup, self.hall)
        return [linked.HallParted(self.by, hall=self.hall)]


class NoteContact(Command, frozen=True):
    hall: str
    reached: bool
    trouble: str

    def decide(self, s: Situation) -> Decision:
        peer = s.state.lineup.circuit.peers.get(self.hall)
        if peer is None or (peer.reached, peer.trouble) == (self.reached, self.trouble):
            return []
        return [linked.ContactChanged(self.reached, self.trouble, hall=self.hall)]


class TakeOffer(Command, frozen=True):
    """Put one of the host's games on sale here."""

    offer: linked.Offer

    def decide(self, s: Situation) -> Decision:
        lineup, offer = s.state.lineup, self.offer
        if lineup.session is None:
            return []
        own = {digest for digest in lineup.session.games if lineup.rules[digest].linked}
        if own and offer.rules not in own:
            fix = "Use the host's game file, and change none of its settings."
            raise Refusal(
                "rules", f"The host offers a game whose rules are not in this session. {fix}"
            )
        if not terms.may_open(lineup, offer):
            return []
        terms.check_signed(lineup, offer)
        opened = lineup.opening(lineup.session, offer.rules, lineup.games_opened + 1)
        return [opened, linked.HostOffered(offer, game=opened.game)]


class TakeWord(Command, frozen=True):
    word: linked.HostWord | linked.MemberWord

    def decide(self, s: Situation) -> Decision:
        game = terms.game_of(s.state.lineup, self.word)
        if game is None or not terms.is_news(game, self.word):
            return []
        terms.check(s.state.lineup, game, self.word)
        return [self._entry(s, game)]

    def _entry(self, s: Situation, game: Game) -> Entry:
        match word := self.word:
            case linked.Ask():
                return linked.MemberAsked(word, game=game.id)
            case linked.Stakes():
                return linked.MemberEntered(word, game=game.id)
            case linked.Offer():
                return linked.HostOffered(word, game=game.id)
            case linked.Seal():
                text = seal_text(game.id, sealed_away(game, word), word.chain)
                return linked.HostSealed(word, s.signer.sign_statement("seal", text), game=game.id)
            case linked.Verdict():
                return linked.HostJudged(word, game=game.id)
            case _:
                return linked.HostEnded(word, game=game.id)


class CloseAway(Command, frozen=True):
    """The host has closed its sales, so this hall closes its own. From here the host decides."""

    game: str

    def decide(self, s: Situation) -> Decision:
        game = s.state.lineup.games.get(self.game)
        if not (game and game.away and game.selling):
            return []
        if s.state.awaits_ball_check:
            return conductor.void(game, "This hall has had no ball check")
        return [games.GameClosed(HALL, game=game.id)]


class TakeBall(Command, frozen=True):
    """It needs no signature, since its link proves it against the seal."""

    game: str
    call: int
    ball: Ball
    link: Hex

    def decide(self, s: Situation) -> Decision:
        game = s.state.lineup.games.get(self.game)
        draw = game.draw_of("balls") if game and game.away else None
        if not (game and draw) or self.call != game.call + 1:
            return []
        called = f"The host called ball {self.ball} in game {game.id}"
        if link_before(self.ball, bytes.fromhex(self.link)).hex() != draw.link:
            raise Refusal("false-word", f"{called}, which is not the next that it sealed.")
        if game.claims:
            raise Refusal("false-word", f"{called}, passing over a bingo in this hall.")
        return [games.BallCalled(draw.id, self.ball, self.link, game=game.id)]

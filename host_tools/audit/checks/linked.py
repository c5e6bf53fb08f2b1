"""A hall acts on another's word only if that hall signed it, and it fits all that came before."""

from collections.abc import Iterator
from contextlib import contextmanager

from ballserver.game.game import Game, sealed_away
from ballserver.game.seal import seal_text
from ballserver.hall.linked import terms
from ballserver.journal.entries import linked
from ballserver.refusal import Refusal
from firmware.wire.frames import statement
from host_tools.audit.breach import Breach, need
from host_tools.audit.case import Case
from host_tools.audit.checks.table import checks

Heard = (
    linked.MemberAsked
    | linked.MemberEntered
    | linked.HostOffered
    | linked.HostSealed
    | linked.HostJudged
    | linked.HostEnded
)


@checks(linked.HallPaired)
def paired(case: Case, entry: linked.HallPaired) -> None:
    with _refusing(f"The hall was paired with {entry.hall} when it could not be."):
        terms.check_pairing(case.state.lineup, case.state.hall_key, entry)
    old = case.state.lineup.circuit.peers.get(entry.hall)
    if old and old.key != entry.key:
        case.note("new-key", f"{entry.by} gave the linked hall {entry.hall} the key {entry.key}.")


@checks(linked.HallParted)
def parted(case: Case, entry: linked.HallParted) -> None:
    with _refusing(f"The hall parted with {entry.hall} when it could not."):
        terms.check_parting(case.state.lineup, entry.hall)


@checks(linked.ContactChanged)
def contact(case: Case, entry: linked.ContactChanged) -> None:
    known = entry.hall in case.state.lineup.circuit.peers
    need(known, f"The hall recorded contact with {entry.hall}, with which it is not paired.")


@checks(linked.HostOffered)
def offered(case: Case, entry: linked.HostOffered) -> None:
    game, offer, lineup = case.game(entry), entry.word, case.state.lineup
    if game.away:
        heard(case, entry)
        return
    with _refusing(f"Game {game.id} was opened on a false offer."):
        terms.check_signed(lineup, offer)
    need(
        terms.may_open(lineup, offer) and game.digest == offer.rules and game.selling,
        f"Game {game.id} was opened on an offer that this hall had used already, or that is for "
        "other rules.",
    )
    need(
        not case.trust.witnesses or offer.witness_key in case.trust.witnesses,
        f"The host's draw for game {game.id} does not name your witness. Without it, a host can "
        "try draws until it likes one.",
        f"witness {offer.witness_key}",
    )


@checks(linked.MemberAsked, linked.HostJudged)
def heard(case: Case, entry: Heard) -> None:
    game, lineup = case.game(entry), case.state.lineup
    need(
        terms.game_of(lineup, entry.word) is game and terms.is_news(game, entry.word),
        f"Game {game.id} took a linked hall's word twice, out of turn, or for another game.",
    )
    with _refusing(f"Game {game.id} took a word that it should have refused."):
        terms.check(lineup, game, entry.word)


@checks(linked.MemberEntered)
def entered(case: Case, entry: linked.MemberEntered) -> None:
    game = case.game(entry)
    draw = game.draw_of("balls")
    need(
        not (draw and draw.book),
        f"The cards of hall {entry.word.member} were let into game {game.id} after its draw had "
        "closed, when the balls could be known.",
    )
    heard(case, entry)
    case.counts.members_cards += len(entry.word.cards)


@checks(linked.HostSealed)
def sealed(case: Case, entry: linked.HostSealed) -> None:
    game, state, seal = case.game(entry), case.state, entry.word
    heard(case, entry)
    text = seal_text(game.id, sealed_away(game, seal), seal.chain)
    need(
        case.is_signed(state.hall_key, statement("seal", state.origin, text), entry.signature),
        f"The seal that the hall gave its terminals for game {game.id} is not the host's.",
    )
    case.counts.unwitnessed_draws += not seal.witness


@checks(linked.HostEnded)
def ended(case: Case, entry: linked.HostEnded) -> None:
    game = case.game(entry)
    heard(case, entry)
    case.counts.away_games += bool(game.hands)
    case.counts.draws += bool(game.draws and entry.word.secret)
    if game.draws and not entry.word.secret:
        _note_unrevealed(case, game)


def _note_unrevealed(case: Case, game: Game) -> None:
    what = f"The host voided game {game.id} without giving this hall its draw's secret."
    case.note("abandoned", f"{what} The host's export must show why.", game.id, game.hands)


@contextmanager
def _refusing(what: str) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise Breach(f"{what} {refusal.message.partition('. ')[0].removesuffix('.')}.") from None

"""What a hall has to say of a linked game, read off its state, and how a word is signed."""

from typing import TypedDict, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ballserver.game.circuit import NUMBERS_PER_HALL, Away
from ballserver.game.game import Draw, Game
from ballserver.hall.situation import Decision, Keep, Situation
from ballserver.hall.state import State
from ballserver.journal.checkpoint import Checkpoint
from ballserver.journal.entries import linked
from ballserver.journal.entries.base import Ball, Hex
from ballserver.journal.entries.games import StageSettled
from ballserver.journal.keys import Signer, Verifier, is_signed
from ballserver.ledger import accounts
from firmware.wire.frames import statement

MISSED = "This hall missed the close"
TALE = "tale"

W = TypeVar("W", bound=linked.Word)


class Tale(Struct, frozen=True):
    """All that a member needs to know of one game so far. A later tale replaces it whole."""

    words: tuple[linked.HostWord, ...]
    closed: bool = True
    balls: tuple[Ball, ...] = ()
    link: Hex = ""
    """The last ball's, from which all the earlier links follow."""


class _About(TypedDict):
    member: str
    game: str
    commitment: str


def signed(word: W, signer: Signer) -> W:
    return replace(word, signature=signer.sign_statement("linked", _text(word)))


def is_signed_by(word: linked.Word, key: Verifier) -> bool:
    said = statement("linked", key.name, _text(word))
    return is_signed(key.public_key, said, bytes.fromhex(word.signature))


def ask_of(game: Game, away: Away) -> linked.Ask:
    """The host only needs to know of enough players, so more make no more news."""
    players = min(len(game.hands), game.rules.sales.least_players)
    return linked.Ask(players, **_about(away.offer))


def stakes_of(game: Game, away: Away, signer: Signer) -> linked.Stakes:
    cards = tuple(sorted(game.cards))
    faces = b"".join(game.cards[card].face for card in cards).hex()
    note = Checkpoint(signer.verifier.name, away.size, away.root).signed_by(signer)
    return linked.Stakes(len(game.hands), cards, faces, note.decode(), **_about(away.offer))


def tale_of(state: State, game: Game, member: str, secret: str | None = None) -> Tale | None:
    """The game as its host tells it to one member. A secret says that it is over."""
    draw = next(iter((*game.draws.values(), *game.spent)), None)
    if draw is None or member not in game.members:
        return None
    about = _About(member=member, game=game.id, commitment=draw.commitment)
    root = game.members[member].root
    if draw.book and not root:
        return Tale((linked.Ending(MISSED, "", **about),))
    words: list[linked.HostWord] = []
    if draw.chain:
        book = (draw.book.hex(), draw.book_size, draw.witness, draw.chain)
        words.append(linked.Seal(root, *book, game.players, len(game.cards), **about))
        words += (_verdict(settled, about) for settled in game.settled)
    if game.void or secret is not None:
        words.append(linked.Ending(game.void, secret or "", **about))
    elif not draw.called:
        words.insert(0, _offer(state, game, draw, about))
    return Tale(tuple(words), game.closed or bool(game.void), tuple(game.balls), draw.link)


def last_tales(s: Situation, game: Game) -> Decision:
    """Kept as the game ends, for a member that asks however much later."""
    if not game.members:
        return []
    secret = "".join(s.secret(draw).hex() for draw in game.draws.values())
    tales = {member: tale_of(s.state, game, member, secret) for member in game.members}
    return [
        Keep(TALE, f"{member} {tale.words[0].commitment}", msgspec.json.encode(tale))
        for member, tale in tales.items()
        if tale
    ]


def past_tale(s: Situation, ask: linked.Word) -> Tale:
    """For a game that is not in the line-up. One that left no tale had none of these cards."""
    if kept := s.kept(TALE, f"{ask.member} {ask.commitment}"):
        return msgspec.json.decode(kept, type=Tale)
    return Tale((linked.Ending(MISSED, "", **_about(ask)),))


def _text(word: linked.Word) -> str:
    return msgspec.json.encode(replace(word, signature="")).decode()


def _about(word: linked.Word) -> _About:
    return _About(member=word.member, game=word.game, commitment=word.commitment)


def _offer(state: State, game: Game, draw: Draw, about: _About) -> linked.Offer:
    jackpot = game.rules.jackpot
    pool = state.lineup.pools.get(jackpot.name) if jackpot else None
    return linked.Offer(
        rules=game.digest,
        witness_key=draw.witness_key,
        place=game.members[about["member"]].place,
        halls=game.halls,
        pool_cents=state.ledger[accounts.jackpot(jackpot.name)] if jackpot else 0,
        extra_calls=pool.extra_calls if pool else 0,
        line=state.tree.size,
        **about,
    )


def _verdict(settled: StageSettled, about: _About) -> linked.Verdict:
    own = [win for win in settled.wins if win.account == accounts.hall(about["member"])]
    return linked.Verdict(
        stage=settled.stage,
        call=settled.call,
        jackpot=settled.jackpot,
        winners=len(settled.wins),
        paid_cents=sum(win.cents for win in settled.wins),
        cards=tuple(win.card % NUMBERS_PER_HALL for win in own),
        cents=tuple(win.cents for win in own),
        **about,
    )

"""Letters between halls, with no I/O.

A letter is everything that one hall has to say to another now, read off its durable state. Only
the latest matters, so letters may be lost, repeated or reordered, and nothing is queued.
"""

from collections.abc import Iterator, Sequence
from typing import Annotated

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from ballserver.draw import link_before
from ballserver.game.lineup import Lineup
from ballserver.hall.commands import Command
from ballserver.hall.commands.linked import CloseAway, TakeBall, TakeOffer, TakeWord
from ballserver.hall.linked import terms, words
from ballserver.hall.linked.words import Tale
from ballserver.hall.situation import Situation
from ballserver.journal.entries import linked
from ballserver.journal.keys import Signer, is_signed
from ballserver.refusal import Refusal
from firmware.wire.frames import statement

VERSION = 1
MAX_BYTES = 8 << 20
_SIGNATURE_BYTES = 64
_MOST = Meta(max_length=400)

Nonce = Annotated[str, Meta(max_length=64)]


class Letter(Struct, frozen=True, kw_only=True):
    version: int = VERSION
    to: str
    nonce: Nonce = ""
    echo: Nonce = ""
    """The reader's own nonce, which shows that the letter is fresh and the way open both ways."""
    words: Annotated[tuple[linked.MemberWord, ...], _MOST] = ()
    tales: Annotated[tuple[Tale, ...], _MOST] = ()


class _Versioned(Struct):
    version: int


def compose(s: Situation, to: str, asked: Sequence[linked.Word]) -> Letter:
    """`asked` is what that hall's own latest letter said."""
    lineup = s.state.lineup
    if lineup.circuit.host:
        return Letter(to=to, words=tuple(_member_words(s)))
    live = (words.tale_of(s.state, game, to) for game in lineup.games.values() if game.members)
    tales = {tale.words[0].commitment: tale for tale in live if tale}
    for word in asked:
        if word.commitment not in tales:
            tales[word.commitment] = words.past_tale(s, replace(word, member=to))
    return Letter(to=to, tales=tuple(tales.values()))


def seal(letter: Letter, signer: Signer) -> bytes:
    """Each word is signed too, since it goes into the reader's journal by itself."""
    tales = (
        replace(tale, words=tuple(words.signed(word, signer) for word in tale.words))
        for tale in letter.tales
    )
    own = tuple(words.signed(word, signer) for word in letter.words)
    body = msgspec.json.encode(replace(letter, words=own, tales=tuple(tales)))
    return signer.sign(statement("letter", signer.verifier.name, "") + body) + body


def unseal(lineup: Lineup, sender: str, data: bytes) -> Letter:
    key = lineup.circuit.peers[sender].verifier
    signature, body = data[:_SIGNATURE_BYTES], data[_SIGNATURE_BYTES:MAX_BYTES]
    if not is_signed(key.public_key, statement("letter", key.name, "") + body, signature):
        fix = "If it has a new key, pair with it again."
        raise Refusal("signature", f"Letters from {sender} are not signed with its key. {fix}")
    try:
        if msgspec.json.decode(body, type=_Versioned).version == VERSION:
            letter = msgspec.json.decode(body, type=Letter)
            if letter.to == lineup.circuit.own_name:
                return letter
    except (msgspec.DecodeError, UnicodeDecodeError):
        pass
    fix = "Check that both halls run the same Hardway."
    raise Refusal("letter", f"A letter from {sender} can't be read, or is for another hall. {fix}")


def commands(lineup: Lineup, letter: Letter) -> Iterator[Command]:
    """To be given together and in order. Those that are no longer news do nothing."""
    yield from map(TakeWord, letter.words)
    for tale in letter.tales:
        first = tale.words[0] if tale.words else None
        game = terms.game_of(lineup, first) if first else None
        if game and game.away:
            yield from _follow(game.id, game.call, tale)
        elif isinstance(first, linked.Offer) and not tale.closed:
            yield TakeOffer(first)


def _member_words(s: Situation) -> Iterator[linked.MemberWord]:
    for game in s.state.lineup.games.values():
        if away := game.away:
            entering = game.closed and not away.seal
            yield words.stakes_of(game, away, s.signer) if entering else words.ask_of(game, away)


def _follow(game: str, called: int, tale: Tale) -> Iterator[Command]:
    """Each verdict comes after the ball that it rests on, and before the next."""
    balls, link = [], bytes.fromhex(tale.link)
    for call in range(len(tale.balls), called, -1):
        balls.append(TakeBall(game, call, tale.balls[call - 1], link.hex()))
        link = link_before(tale.balls[call - 1], link)
    for word in tale.words:
        if isinstance(word, linked.Verdict | linked.Ending):
            while balls and (isinstance(word, linked.Ending) or balls[-1].call <= word.call):
                yield balls.pop()
        yield TakeWord(word)
    yield from reversed(balls)
    if tale.closed:
        yield CloseAway(game)

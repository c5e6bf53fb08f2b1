"""What a hall requires before it believes another. The server and the audit share this.

`is_news` says whether a word is the next that a game can take, so a repeated, early or late one
does nothing. `check` refuses one that no honest hall could have said.
"""

import re

from ballserver import draw as chance
from ballserver.game.circuit import MOST_CARDS, NUMBERS_PER_HALL, Away, place_of
from ballserver.game.game import Game
from ballserver.game.lineup import Lineup
from ballserver.hall.linked.words import is_signed_by
from ballserver.journal.checkpoint import Checkpoint, Note
from ballserver.journal.entries import linked
from ballserver.journal.keys import SIGNS, Verifier, is_signed
from ballserver.refusal import Refusal
from ballserver.rules import prizes
from ballserver.rules.cards import AMERICAN, Face

MOST_MEMBERS = 200
_MOST_REASON_CHARACTERS = 400
_COLUMNS = [range(1 + square % 5 * 15, 16 + square % 5 * 15) for square in range(25)]
_COLUMNS[12] = range(1)


def check_name(name: str) -> str:
    if not re.fullmatch(r"[a-z0-9][a-z0-9-]{0,31}", name):
        rule = "Use 1 to 32 small letters, digits and hyphens."
        raise Refusal("name", f"{name[:40]!r} can't be a linked hall's name. {rule}")
    return name


def check_pairing(lineup: Lineup, own_key: str, entry: linked.HallPaired) -> None:
    """A hall that is paired already may be given its new key at any time."""
    circuit, key = lineup.circuit, Verifier.parse(entry.key)
    others = {peer.verifier.public_key for n, peer in circuit.peers.items() if n != entry.hall}
    if key.kind != SIGNS or key.public_key in {*others, bytes.fromhex(own_key)}:
        raise Refusal("key", f"That key is not {entry.hall}'s own. Give that hall's hall.vkey.")
    if check_name(entry.hall) == check_name(entry.own_name):
        raise Refusal("name", f"{entry.hall} is this hall's own name. Give the other hall's.")
    if circuit.peers and entry.own_name != circuit.own_name:
        fix = "Give its own broker file."
        raise Refusal("name", f"This hall is linked as {circuit.own_name}. {fix}")
    if circuit.peers and circuit.host != (entry.hall if entry.role == "host" else ""):
        role = f"is a member of {circuit.host}" if circuit.host else "is a host"
        raise Refusal("linked", f"This hall {role}. End that first, with `hardway linked part`.")
    if entry.hall not in circuit.peers:
        _check_at_rest(lineup)
        if len(circuit.peers) >= MOST_MEMBERS:
            raise Refusal("linked", f"A host has at most {MOST_MEMBERS} members. Part with one.")


def check_parting(lineup: Lineup, hall: str) -> None:
    if hall not in lineup.circuit.peers:
        fix = "See `hardway linked status`."
        raise Refusal("no-hall", f"This hall is not linked with {hall[:40]!r}. {fix}")
    _check_at_rest(lineup)


def _check_at_rest(lineup: Lineup) -> None:
    if lineup.session:
        raise Refusal("session", f"Session {lineup.session.session} is open. Close it first.")
    if game := next((game for game in lineup.games.values() if game.away), None):
        raise Refusal("playing", f"Game {game.id} is waiting for the host. Restore the link first.")


def may_open(lineup: Lineup, offer: linked.Offer) -> bool:
    """A member sells each of the host's games once, under rules that its own session offers."""
    offered = lineup.session is not None and offer.rules in lineup.session.games
    fresh = offer.serial > lineup.circuit.last_serial and game_of(lineup, offer) is None
    return bool(lineup.circuit.host and offered and fresh and lineup.rules[offer.rules].linked)


def game_of(lineup: Lineup, word: linked.Word) -> Game | None:
    """This hall's own copy of the game that a word is about."""
    for game in lineup.games.values():
        if game.away and game.away.offer.commitment == word.commitment:
            return game
        if word.member in game.members and game.id == word.game:
            draw = game.draw_of("balls")
            return game if draw and draw.commitment == word.commitment else None
    return None


def is_news(game: Game, word: linked.Word) -> bool:
    away, draw = game.away, game.draw_of("balls")
    if game.void or (away and away.ending):
        return False
    match word:
        case linked.Ask() if not away:
            enough = game.rules.sales.least_players
            return not game.closed and game.members[word.member].players < word.players <= enough
        case linked.Stakes() if draw and not away:
            return game.closed and not (draw.book or game.members[word.member].root)
        case linked.Offer() if away:
            old = away.offer
            moved = (word.pool_cents, word.extra_calls) != (old.pool_cents, old.extra_calls)
            return moved and word.line > old.line and not game.calls
        case linked.Seal() if away:
            return game.closed and away.seal is None
        case linked.Verdict() if away and away.seal and game.stage:
            return (word.stage, word.call) == (len(away.verdicts), game.call)
    return bool(away) and isinstance(word, linked.Ending)


def check_signed(lineup: Lineup, word: linked.Word) -> Verifier:
    """Returns the key of the hall that said it."""
    circuit, from_host = lineup.circuit, isinstance(word, linked.HostWord)
    sender = circuit.host if from_host else word.member
    meant = word.member == circuit.own_name if from_host else not circuit.host
    peer = circuit.peers.get(sender)
    if not (peer and meant and is_signed_by(word, peer.verifier)):
        raise _false(word, "does not bear the signature of a hall that this one is paired with")
    return peer.verifier


def check(lineup: Lineup, game: Game, word: linked.Word) -> None:
    key, away = check_signed(lineup, word), game.away
    match word:
        case linked.Stakes():
            _check_stakes(game, word, key)
        case linked.Offer() if away:
            terms = ("game", "rules", "witness_key", "place", "halls")
            if any(getattr(word, term) != getattr(away.offer, term) for term in terms):
                raise _false(word, "changes the terms of a game that is already on sale")
        case linked.Seal() if away:
            _check_seal(game, away, word)
        case linked.Verdict():
            _check_verdict(game, word)
        case linked.Ending():
            _check_ending(game, word)


def _check_stakes(game: Game, word: linked.Stakes, key: Verifier) -> None:
    note, data, size = Note.parse(word.checkpoint.encode()), bytes.fromhex(word.faces), 25
    if note.checkpoint.origin != key.name or not note.is_signed_by(key):
        raise _false(word, "has a checkpoint that is not the member's own")
    count, faces = len(word.cards), {data[at : at + size] for at in range(0, len(data), size)}
    if not word.players <= count <= min(word.players * game.rules.cards.most, MOST_CARDS):
        raise _false(word, "has more or fewer cards than its players may have")
    numbers = {card for card in word.cards if 0 <= card < NUMBERS_PER_HALL}
    if not len(numbers) == len(faces) == count or len(data) != count * size:
        raise _false(word, "does not give each card a number and a face of its own")
    place = game.members[word.member].place
    if not all(_is_card(face) and place_of(face, game.halls) == place for face in faces):
        raise _false(word, "has a face that is no bingo card, or is another hall's to sell")


def _is_card(face: Face) -> bool:
    in_columns = all(number in column for number, column in zip(face, _COLUMNS, strict=True))
    return in_columns and len(set(face)) == len(face)


def _check_seal(game: Game, away: Away, word: linked.Seal) -> None:
    if word.member_root != away.root.hex() or word.cards < len(game.cards):
        raise _false(word, "seals other sales than the ones that this hall closed")
    book = Checkpoint(away.origin, word.book_size, bytes.fromhex(word.book)).body
    witness_key, witness = bytes.fromhex(away.offer.witness_key), bytes.fromhex(word.witness)
    if (witness_key or witness) and not is_signed(witness_key, book, witness):
        raise _false(word, "was not signed by the witness that its offer named")


def _check_verdict(game: Game, word: linked.Verdict) -> None:
    stage = game.rules.stages[word.stage]
    if list(word.cards) != sorted(game.claims) or len(word.cents) != len(word.cards):
        raise _false(word, "does not pay exactly the cards that won in this hall")
    if word.winners < len(word.cards) or (word.jackpot and not stage.jackpot):
        raise _false(word, "does not fit the game's rules")
    if word.cards and not word.jackpot:  # Only the host's journal can show what the pool held.
        whole_cents = prizes.prize_cents(
            stage.prize, game.cards[word.cards[0]].price_cents, game.pot_cents
        )
        places = (0, word.winners - 1)
        shares = {
            prizes.share_cents(whole_cents, at, word.winners, game.rules.claims) for at in places
        }
        if not shares.issuperset(word.cents):
            raise _false(word, "pays other shares than the rules give")


def _check_ending(game: Game, word: linked.Ending) -> None:
    secret, draw = bytes.fromhex(word.secret), game.draw_of("balls")
    if len(word.void) > _MOST_REASON_CHARACTERS or bool(word.void) == (game.stage is None):
        raise _false(word, "ends a game that is not decided, or voids one that is")
    if word.void and not secret:
        return
    if chance.commitment(secret).hex() != word.commitment:
        raise _false(word, "reveals another secret than the one that the host committed itself to")
    if draw:
        order = chance.order(secret, draw.book, bytes.fromhex(draw.witness), AMERICAN.balls)
        if order.chain.hex() != draw.chain:
            raise _false(word, "reveals a secret that does not give the balls that were sealed")


def _false(word: linked.Word, how: str) -> Refusal:
    kind = word.__struct_config__.tag
    return Refusal("false-word", f"The {kind} message for the host's game {word.game} {how}.")

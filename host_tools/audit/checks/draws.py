"""Each draw takes each step once and in order, and its secret gives what was played."""

from ballserver import draw as chance
from ballserver.game.game import Draw, Game
from ballserver.game.seal import seal_text
from ballserver.journal.checkpoint import Checkpoint
from ballserver.journal.entries import draws, games
from ballserver.rules import cards
from ballserver.rules.cards import Face
from firmware.wire.frames import statement
from host_tools.audit.breach import Breach, need
from host_tools.audit.case import Case, Void
from host_tools.audit.checks import decks
from host_tools.audit.checks.progress import is_decided
from host_tools.audit.checks.table import checks
from host_tools.audit.wording import counted


def settling(game: Game) -> list[draws.Decides]:
    """The draws that must be committed before the game's first sale, and close with its sales."""
    if game.rules.at_table:
        return []
    drawn = game.rules.balls.source == "draw" and not (game.standing or game.away)
    needed: list[draws.Decides] = ["balls"] if drawn else []
    return [*needed, "horses"] if game.rules.cards.kind == "horse" else needed


def open_draw(game: Game, name: str) -> Draw:
    if draw := game.draws.get(name):
        return draw
    raise Breach(f"Game {game.id} uses a draw, {name}, that is not one of its unrevealed draws.")


@checks(draws.DrawCommitted)
def committed(case: Case, entry: draws.DrawCommitted) -> None:
    game, name = case.game(entry), f"Draw {entry.draw}"
    if first := case.used_before("purpose", f"{game.id} {entry.decides} {entry.card}"):
        raise Breach(
            f"Game {game.id} was given a second draw for the same purpose (the first is on line "
            f"{first}), so the hall could pick the one it liked."
        )
    if first := case.used_before("draw", entry.draw):
        raise Breach(f"{name} has the same id as the draw on line {first}.")
    if first := case.used_before("commitment", entry.commitment):
        raise Breach(f"{name} reuses the secret of the draw on line {first}.", topic="secret")
    if game.rules.at_table:
        decks.check_committed(case, game, entry)
    else:
        _check_purpose(case, game, entry)
    _check_witness_key(case, entry)


def _check_purpose(case: Case, game: Game, entry: draws.DrawCommitted) -> None:
    name = f"Draw {entry.draw}"
    if entry.decides == "card":
        wanted = game.rules.cards.sealed and game.selling and entry.card > game.last_card
    elif entry.decides == "before":
        wanted = bool(game.rules.balls.before) and not (game.void or entry.card)
    else:
        wanted = entry.decides in settling(game) and game.selling and not entry.card
    _check_own(case, game)
    need(wanted, f"{name} is not a draw that the rules of game {game.id} call for at this point.")
    sizes = {"card": cards.AMERICAN.balls, "horses": cards.HORSES}
    size = sizes.get(entry.decides) or len(game.undrawn)
    need(entry.size == size, f"{name} is of {entry.size} balls, but should be of {size}.")


def _check_own(case: Case, game: Game) -> None:
    away = case.state.lineup.is_away(game.digest)
    need(not away, f"Game {game.id} is linked, so only its host may take a step of its draw.")


def _check_witness_key(case: Case, entry: draws.DrawCommitted) -> None:
    key, trusted = entry.witness_key, case.trust.witnesses
    names = f"Draw {entry.draw} names " + (f"the witness key {key}" if key else "no witness")
    need(
        key == case.state.settings.witness_key,
        f"{names}, which is not what the hall's own settings require. Without its witness, a hall "
        "can try draws until it likes one.",
        f"witness {key}",
    )
    why = "Without it, a hall can try draws until it likes one."
    if case.state.hall_key in trusted:
        why = "But you gave the hall's key as your witness's. Give witness.vkey, and audit again."
    need(
        not trusted or key in trusted,
        f"{names}, but you require your own. {why}",
        f"witness {key}",
    )


@checks(draws.DrawClosed)
def closed(case: Case, entry: draws.DrawClosed) -> None:
    game = case.game(entry)
    draw = open_draw(game, entry.draw)
    need(
        not draw.book,
        f"Draw {draw.id} was closed a second time (first on line {draw.book_size}). Each close "
        "gives different balls, so the hall could keep the ones it liked.",
    )
    stakes_in = {"before": True, "card": draw.card in game.cards}.get(draw.decides, game.closed)
    need(stakes_in, f"Draw {draw.id} was closed, fixing its balls, before its cards were sold.")
    need(not game.void, f"Draw {draw.id} was closed after its game was voided.")
    if game.members:
        check_players(game)


def check_players(game: Game) -> None:
    least = game.rules.sales.least_players
    need(
        game.players >= least,
        f"Game {game.id} went ahead with {counted(game.players, 'player')}, and its rules need "
        f"{least}.",
    )


@checks(draws.DrawSealed)
def sealed(case: Case, entry: draws.DrawSealed) -> None:
    game, state, memory = case.game(entry), case.state, case.memory
    draw = open_draw(game, entry.draw)
    need(draw.book, f"Draw {draw.id} was sealed before it was closed.")
    need(not draw.chain, f"Draw {draw.id} was sealed a second time, which replaces its balls.")
    first = memory.sealed_size + 1 if memory.sealed_size < draw.book_size else 1
    rewritten = f"or lines {first} to {draw.book_size} were rewritten after it was made"
    seal = statement("seal", state.origin, seal_text(game.id, draw, entry.chain))
    need(
        case.is_signed(state.hall_key, seal, entry.signature),
        f"The hall's seal on draw {draw.id} doesn't fit this journal. It is false, {rewritten}.",
        "book",
    )
    if draw.witness_key:
        book = Checkpoint(state.origin, draw.book_size, draw.book).body
        need(entry.witness, f"Draw {draw.id} went ahead without its witness's signature.", "book")
        need(
            case.is_signed(draw.witness_key, book, entry.witness),
            f"The witness never signed draw {draw.id} as it stands here. The signature is false, "
            f"{rewritten}.",
            "book",
        )
        signed_size = memory.witnessed.get(draw.witness_key, 0)
        memory.witnessed[draw.witness_key] = max(signed_size, draw.book_size)
    else:
        need(
            not entry.witness,
            f"Draw {draw.id} names no witness but mixes in a signature, with which the hall could "
            "choose the balls.",
        )
        case.counts.unwitnessed_draws += 1
    memory.sealed_size = max(memory.sealed_size, draw.book_size)


@checks(games.CardDealt)
def dealt(case: Case, entry: games.CardDealt) -> None:
    """The face itself is checked at the reveal, which must come before any play."""
    game = case.game(entry)
    draw, card = open_draw(game, entry.draw), game.cards.get(entry.card)
    need(
        draw.chain
        and (draw.decides == "horses" or (draw.decides, draw.card) == ("card", entry.card)),
        f"Card {entry.card} of game {game.id} was dealt a face, but not by its own sealed draw.",
    )
    need(
        card and not card.face and entry.face and not game.void,
        f"Card {entry.card} of game {game.id} was given a face when it was not waiting for one.",
    )


@checks(draws.DrawRevealed)
def revealed(case: Case, entry: draws.DrawRevealed) -> None:
    game, secret = case.game(entry), bytes.fromhex(entry.secret)
    _check_own(case, game)
    draw = open_draw(game, entry.draw)
    need(
        chance.commitment(secret).hex() == draw.commitment,
        f"The secret revealed for draw {draw.id} is not the one that the hall committed itself to "
        "before selling cards.",
    )
    if not draw.book and game.void:
        need(not entry.balls, f"Draw {draw.id} never closed, yet its reveal lists balls.")
        return
    need(draw.chain, f"Draw {draw.id} was revealed without having been sealed.")
    order = chance.order(secret, draw.book, bytes.fromhex(draw.witness), len(draw.numbers))
    need(
        order.chain.hex() == draw.chain,
        f"The balls sealed for draw {draw.id} are not the ones that its secret gives: the hall "
        "chose its own.",
    )
    case.counts.draws += 1
    if draw.decides == "deck":
        decks.check_revealed(case, game, draw, order.balls, entry.balls)
        return
    void = case.watch(game).void
    if draw.decides in ("card", "horses"):
        used = _check_faces(game, draw, order.balls, void)
    else:
        used = draw.called
        need(game.void or is_decided(game), f"Draw {draw.id} was revealed in mid-game.")
        if void and draw.decides == "balls":
            void.coming = tuple(draw.numbers[number - 1] for number in order.balls[used:])
    need(
        entry.balls == order.balls[:used],
        f"The balls listed in the reveal of draw {draw.id} are not the {used} that it gave.",
    )


def _check_faces(game: Game, draw: Draw, order: tuple[int, ...], void: Void | None) -> int:
    """Returns how many of the draw's balls the deal used."""
    faces: dict[int, Face]
    if draw.decides == "card":
        face, used = cards.sealed_face(order)
        faces = {draw.card: face}
    else:
        faces = {card: cards.horse_face(order[at]) for at, card in enumerate(sorted(game.cards))}
        used = len(faces)
    if game.void and not any(game.cards[card].face for card in faces):
        if void:
            void.faces |= faces
        return 0
    for card, face in faces.items():
        need(
            game.cards[card].face == face,
            f"Card {card} of game {game.id} was not dealt the face that draw {draw.id} gives it.",
        )
    return used


@checks(draws.DrawAbandoned)
def abandoned(case: Case, entry: draws.DrawAbandoned) -> None:
    game = case.game(entry)
    _check_own(case, game)
    draw = open_draw(game, entry.draw)
    need(
        game.void or not is_decided(game),
        f"Game {game.id} was played to the end and paid, and then its draw was abandoned rather "
        "than revealed. Nothing shows that its balls were fair.",
    )
    need(
        draw.id in case.watch(game).lost,
        f"Draw {draw.id} was abandoned unrevealed, though no restore from backup lost its secret. "
        "That hides whether its balls were fair, and who would have won.",
    )
    case.watch(game).abandoned = True
    paid = " Prizes had been paid on its balls." * any(hand.wins for hand in game.hands.values())
    case.note(
        "abandoned",
        f"Draw {draw.id} was abandoned unrevealed after a restore from backup, so it can't be "
        f"recomputed and nobody can say who would have won.{paid}",
        game.id,
        game.hands,
    )

"""The entries for each step of a draw: commit, close, seal, call or deal, and reveal."""

from ballserver import draw as chance
from ballserver.game.game import Draw, Game
from ballserver.game.seal import seal_text
from ballserver.hall.situation import SECRET, Decision, Keep, Situation
from ballserver.journal.entries import draws, games
from ballserver.rules import cards
from ballserver.rules.table.deal import decks_for


def commit(s: Situation, game: Game, decides: draws.Decides, card: int = 0) -> Decision:
    sizes = {"card": cards.AMERICAN.balls, "horses": cards.HORSES, "deck": game.rules.layout.balls}
    secret, name = s.fresh(chance.SECRET_BYTES), _name(game, decides, card)
    committed = draws.DrawCommitted(
        game=game.id,
        draw=name,
        size=sizes.get(decides) or len(game.undrawn),
        commitment=chance.commitment(secret).hex(),
        witness_key=s.state.settings.witness_key,
        decides=decides,
        card=card,
    )
    return [Keep(SECRET, name, secret), committed]


def close(game: Game, decides: draws.Decides, card: int = 0) -> draws.DrawClosed:
    return draws.DrawClosed(game=game.id, draw=_name(game, decides, card))


def settling_draws(game: Game) -> list[draws.Decides]:
    """The draws that close with the game's sales, and so are committed before its first."""
    rules = game.rules
    if rules.at_table:
        return []
    needed: dict[draws.Decides, bool] = {
        "horses": rules.cards.kind == "horse",
        "balls": rules.balls.source == "draw" and not (game.standing or game.away),
    }
    return [decides for decides in needed if needed[decides]]


def commit_decks(s: Situation, game: Game, players: int) -> Decision:
    """Whichever decks that many players need, and the table doesn't have yet."""
    rules = game.rules
    needed = decks_for(rules.table, players) if rules.table else int(bool(rules.bino))
    numbers = range(len(game.draws) + 1, needed + 1)
    return [item for number in numbers for item in commit(s, game, "deck", number)]


def close_sales(game: Game, by: str) -> Decision:
    """A host's draw stays open until its members' cards are in."""
    closes = (close(game, decides) for decides in settling_draws(game) if not game.members)
    decks = (close(game, "deck", d.card) for d in game.draws.values() if d.decides == "deck")
    return [games.GameClosed(game=game.id, by=by), *closes, *decks]


def seal(s: Situation, game: Game, draw: Draw, witness: bytes) -> Decision:
    chain = chance.order(s.secret(draw), draw.book, witness, len(draw.numbers)).chain.hex()
    signature = s.signer.sign_statement("seal", seal_text(game.id, draw, chain))
    return [
        draws.DrawSealed(
            game=game.id, draw=draw.id, witness=witness.hex(), chain=chain, signature=signature
        )
    ]


def call(s: Situation, game: Game, draw: Draw, by: str = "") -> Decision:
    """The next ball that counts, after any that were already wild and are passed over."""
    order, marks = s.order(draw), game.marks
    called: Decision = []
    for position in range(draw.called, len(order.balls)):
        ball = draw.numbers[order.balls[position] - 1]
        link = order.links[position + 1].hex()
        called.append(games.BallCalled(draw.id, ball, link, by, game=game.id))
        if ball not in marks:
            break
    return called


def deal(s: Situation, game: Game, draw: Draw) -> Decision:
    """The faces that a sealed card's or the horses' draw gives. Its work is then done."""
    order = s.order(draw).balls
    if draw.decides == "card":
        face, used = cards.sealed_face(order)
        faces = {draw.card: face}
    else:
        faces = dict(zip(sorted(game.cards), map(cards.horse_face, order), strict=False))
        used = len(faces)
    dealt = (
        games.CardDealt(game=game.id, draw=draw.id, card=card, face=face.hex())
        for card, face in faces.items()
    )
    return [*dealt, *reveal(s, game, draw, used)]


def reveal(s: Situation, game: Game, draw: Draw, used: int) -> Decision:
    balls = s.order(draw).balls[:used] if used else ()
    revealed = draws.DrawRevealed(
        game=game.id, draw=draw.id, secret=s.secret(draw).hex(), balls=balls
    )
    return [revealed, Keep(SECRET, draw.id, None)]


def reveal_all(s: Situation, game: Game) -> Decision:
    return [item for draw in game.draws.values() for item in reveal(s, game, draw, draw.called)]


def _name(game: Game, decides: draws.Decides, card: int) -> str:
    return f"{game.id}-{decides}{card or ''}"

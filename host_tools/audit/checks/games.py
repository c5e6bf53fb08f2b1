"""A game opens under published rules, pays what they say, and ends with its draws revealed."""

from ballserver.game.game import Draw, Game
from ballserver.hall import payouts
from ballserver.hall.claims import awaited_daubs
from ballserver.journal.entries import games
from ballserver.rules.game import Stage
from host_tools.audit import winners, wording
from host_tools.audit.breach import Breach, need
from host_tools.audit.case import Case, Race, Void, Watch
from host_tools.audit.checks import bino, claims, pots
from host_tools.audit.checks.at_table import play_of
from host_tools.audit.checks.draws import check_players
from host_tools.audit.checks.progress import check_floor_free, in_play, is_decided, wants_balls
from host_tools.audit.checks.table import checks
from host_tools.audit.checks.voids import note_void
from host_tools.audit.checks.voids import voided as voided
from host_tools.audit.wording import awards, counted, party


@checks(games.GameOpened)
def opened(case: Case, entry: games.GameOpened) -> None:
    lineup, session = case.state.lineup, case.state.lineup.session
    if first := case.used_before("game", entry.game):
        raise Breach(
            f"Game {entry.game}, opened on line {first}, was opened again, which changes its rules "
            "or wipes its sales."
        )
    if not (session and session.session == entry.session and entry.rules in session.games):
        problem = f"Game {entry.game} is not in the programme of an open session."
        raise Breach(problem, topic="session")
    rules = lineup.rules[entry.rules]
    need(
        entry.perm == lineup.perms.get(rules.perm_kind or "", "")
        and bool(entry.perm) == bool(rules.perm_kind),
        f"Game {entry.game} takes its cards from a set that is not the registered one.",
        "perm",
    )
    once = rules.sales.schedule == "programme" and not (
        session.repeat or lineup.is_away(entry.rules)
    )
    if once and (first := case.used_before("played", f"{entry.session} {entry.rules}")):
        raise Breach(f"Game {entry.game} repeats the game on line {first}, which is played once.")
    case.memory.watches[entry.game] = Watch(case.line, entry.time, Race())


@checks(games.GameClosed)
def closed(case: Case, entry: games.GameClosed) -> None:
    game = case.game(entry)
    need(game.selling and not game.standing, f"Game {game.id} closed when it was not on sale.")
    if game.on_floor and not game.away:
        check_floor_free(case, f"Game {game.id} began")
    if game.halls == 1:  # A linked game's players are counted as its draw closes.
        check_players(game)
    if game.rules.table:
        pots.check_table_free(case, game, game.rules.table)
    need(
        not (game.on_floor and case.state.awaits_ball_check),
        f"Game {game.id} began without the good ball check that the limits in force require.",
    )


@checks(games.StageSettled)
def stage_settled(case: Case, entry: games.StageSettled) -> None:
    game, stage = claims.open_stage(case, entry, entry.call, "A prize was settled")
    contenders = claims.check_no_bingo_passed(case, game)
    name = f"{wording.pattern(stage)} in game {game.id}"
    if game.away:
        verdicts = game.away.verdicts[len(game.settled) :]
        need(verdicts and verdicts[0].call == game.call, f"{name} was settled without its host.")
    need(
        game.away or game.claims or len(game.barred) == len(game.cards),
        f"{name} was settled, paying {awards(entry.wins)}, though nobody had a good claim.",
    )
    claims.check_all_heard(game, stage, contenders)
    due = payouts.settle_stage(case.state, game, case.now, entry.by)
    _check_wins(name, entry.wins, due.wins)
    need(
        (entry.stage, entry.jackpot) == (due.stage, due.jackpot),
        f"{name} is recorded as the wrong stage, or with the wrong outcome for its jackpot.",
    )
    _note_unclaimed(case, game, stage, contenders)
    _note_late(case, game, stage, contenders)
    case.watch(game).race = Race()


def _note_unclaimed(case: Case, game: Game, stage: Stage, made: dict[int, list[int]]) -> None:
    for account, cards in winners.holders(game, made.keys() - game.claims.keys()).items():
        call = min(min(made[card]) for card in cards)
        case.note(
            "unclaimed",
            f"{party(account)} had {wording.pattern(stage)} on call {call} of game {game.id} with "
            f"{wording.cards(cards)}, but no claim in time is on record. The prize went to "
            f"{winners.named(game, game.claims)} on call {game.call}.",
            game.id,
            [account],
        )


def _note_late(case: Case, game: Game, stage: Stage, made: dict[int, list[int]]) -> None:
    """A bingo that was slept and then paid, where a claim in time would have won more."""
    slept, lineup = case.watch(game).race.slept, case.state.lineup
    within = lineup.jackpot_calls(stage.jackpot, game.rules) if stage.jackpot else 0
    for account, cards in winners.holders(game, slept.keys() & game.claims.keys()).items():
        call = min(slept[card] for card in cards)
        others = (card for card in game.claims if game.cards[card].account != account)
        overtaken = any(min(made[card]) > call for card in others)
        if (missed := call <= within < game.call) or overtaken:
            case.note(
                "unclaimed",
                f"{party(account)} had {wording.pattern(stage)} on call {call} of game {game.id} "
                f"with {wording.cards(cards)}, but its claim is on record only on call "
                f"{game.call}. That cost it {'the jackpot' if missed else 'a whole share'}.",
                game.id,
                [account],
            )


@checks(games.TableSettled)
def table_settled(case: Case, entry: games.TableSettled) -> None:
    game = in_play(case, entry, "Cards were paid")
    hand, name = game.hands.get(entry.account), f"the table of game {game.id}"
    if hand is None or hand.table_settled:
        raise Breach(f"{party(entry.account)} was paid by {name} twice, or with no cards in it.")
    need(
        not (wants_balls(game) or (hand.daubed_at < game.call and awaited_daubs(game))),
        f"{party(entry.account)} was settled by {name} before its balls were all out and daubed.",
    )
    _check_wins(name, entry.wins, payouts.settle_table(case.state, game, hand, case.now).wins)
    if payouts.slept_table(game, hand) and (wins := payouts.table_wins(game, hand)):
        what = f"No daub is on record in game {game.id}, so its table did not pay {awards(wins)}."
        case.note("unclaimed", what, game.id, [hand.account])


def _check_wins(name: str, paid: tuple[games.Win, ...], due: tuple[games.Win, ...]) -> None:
    if paid != due:
        right = set(paid) & set(due)
        wrong = [win for win in paid if win not in right] or paid
        owed = [win for win in due if win not in right] or due
        raise Breach(f"{name} paid {awards(wrong)}, but the rules give {awards(owed)}.")


@checks(games.GameEnded)
def ended(case: Case, entry: games.GameEnded) -> None:
    game = case.game(entry)
    if game.rules.table:
        pots.check_ended(case, game, play_of(case, game))
    elif game.rules.bino:
        bino.check_ended(game, play_of(case, game))
    else:
        need(
            game.void or is_decided(game),
            f"Game {game.id} was ended, and its stakes kept, before all its prizes were settled.",
        )
    _check_revealed(game)
    case.counts.games += not game.void
    note_void(case, game)


def left_open(case: Case, game: Game) -> None:
    """A game that the export ends in the middle of.

    The hall reveals a draw in the same commit that decides its game, and an export never splits a
    commit. Only a witness that has not answered can leave a void game's draw unrevealed.
    """
    watch, session = case.watch(game), case.state.lineup.session
    unsealed = [d for d in game.draws.values() if d.witness_key and d.book and not d.chain]
    if game.void and unsealed:
        _check_not_withheld(case, unsealed, watch.void)
        note_void(case, game, "Its draw is still waiting for the witness, and is not revealed.")
    elif game.felt and not game.void and (is_decided(game) or play_of(case, game).decks):
        problem = f"The hand of game {game.id} is over, but the hall never finished settling it."
        raise Breach(problem, line=watch.line)
    elif game.void or is_decided(game) or (game.away and game.away.ending):
        _check_revealed(game, watch.line)
        raise Breach(f"Game {game.id} is over, but was never ended.", line=watch.line)
    elif game.closed or (game.standing and game.last_card):
        claims.check_no_bingo_passed(case, game)
        what = f"Game {game.id} ({game.rules.title}) was still in play when the export was taken"
        idle = f"{counted(case.state.tree.size - watch.line, 'line')} after its last entry"
        later = "A later export must show it finished and any draw revealed."
        case.note("unfinished", f"{what}, {idle}. {later}", game.id, at=watch)
    elif game.hands and not (session and session.session == game.session):
        raise Breach(
            f"Cards were sold for game {game.id}, but its session closed with the game neither "
            "played nor refunded.",
            line=watch.line,
        )


def _check_not_withheld(case: Case, unsealed: list[Draw], void: Void | None) -> None:
    """The hall asks for its oldest books first, so no later answer can overtake them."""
    for draw in unsealed:
        if void and case.memory.witnessed.get(draw.witness_key, 0) > void.line:
            raise Breach(
                f"Draw {draw.id} was voided and never sealed, as if its witness were away, but "
                "the same witness has signed later draws. That hides who would have won.",
                line=void.line,
            )


def _check_revealed(game: Game, line: int | None = None) -> None:
    if game.draws:
        raise Breach(
            f"Game {game.id} was {'voided' if game.void else 'settled'}, but the secret of draw "
            f"{wording.listed(game.draws)} was never revealed. Nothing shows that it was fair.",
            line=line,
        )

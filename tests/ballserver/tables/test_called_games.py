"""Worked hands of the games whose cards are called from a second deck."""

import pytest

from ballserver.journal.entries import draws
from ballserver.rules import soundness
from ballserver.rules.table import deck
from tests.halls import game, refusal
from tests.tables import dealt, sit_down

LOW_CLUBS, HIGH_HEARTS = "AC 2C 3C 4C 5C", "9H 10H JH QH KH"


def test_basic_is_called_by_rank_and_suit_from_a_deck_kept_apart(bench, decks):
    decks += ["AD 2D 3D 4D 5D 9H 10H AC JH QH KH", dealt(LOW_CLUBS, HIGH_HEARTS)]
    hand = sit_down(bench, "card-bingo", 2)

    face_up = [deck.names(player.cards) for player in hand.sight.players]
    assert face_up == [LOW_CLUBS, HIGH_HEARTS]
    assert hand.run().called == "AD 2D 3D 4D 5D 9H 10H AC JH QH KH"
    assert hand.gains == [-25, 25]
    assert [len(each.balls) for each in bench.entries(draws.DrawRevealed)] == [11, 10]


@pytest.mark.parametrize(("cards", "most"), [(5, 10), (6, 8)])
def test_basic_deals_five_to_ten_players_or_six_to_eight(cards, most):
    soundness.check(game("card-bingo", table={"hand": cards}, sales={"most_players": most}))
    with pytest.raises(soundness.Unsound, match="the deck has 52"):
        soundness.check(game("card-bingo", table={"hand": cards}, sales={"most_players": most + 1}))


@pytest.mark.parametrize(
    ("name", "least", "most"),
    [
        ("card-bingo", 2, 10),
        ("thirteen-card", 4, 60),
        ("without-suits", 2, 10),
        ("uncalled-cards", 3, 5),
        ("card-jackpot", 2, 4),
        ("betting-rounds", 2, 9),
        ("high-low", 2, 19),
        ("sixty-six", 2, 7),
        ("ten-common", 2, 8),
        ("bino", 2, 5),
    ],
)
def test_each_table_refunds_too_few_and_deals_to_its_most(bench, name, least, most):
    players, short = [bench.player() for _ in range(most)], bench.open_session(name)
    for player in players[: least - 1]:
        player.buy(short)
    bench.wait()
    assert short.void == f"Fewer than {least} players"
    assert {player.balance for player in players} == {100_000}

    full = bench.on_sale()
    for player in players:
        player.buy(full)
    assert len((full.felt or full.sheet).seats) == most


def test_thirteen_card_gives_each_four_players_a_deck_and_the_caller_another(bench, decks):
    suits = [" ".join(rank + suit for rank in deck.RANKS) for suit in deck.SUITS]
    clubs, diamonds, hearts, spades = suits
    decks += [f"AS {hearts}", dealt(*suits), dealt(spades, hearts)]
    hand = sit_down(bench, "thirteen-card", 6)

    held = [hand.cards_of(player) for player in hand.players]
    assert held == [clubs, diamonds, hearts, spades, spades, hearts]
    assert hand.run().gains == [-25, -25, 50, -25, -25, 50]
    assert len(bench.entries(draws.DrawRevealed)) == 3


def test_without_suits_a_rank_covers_every_card_of_it(bench, decks):
    decks += ["7S 9C 2S", dealt("7C 7D 7H 2C 2D", HIGH_HEARTS)]
    hand = sit_down(bench, "without-suits", 2).run()

    assert (hand.called, hand.gains) == ("7S 9C 2S", [25, -25])


TIED = ["7S 3C 2S", dealt("7C 7D 2C 2D 2H", HIGH_HEARTS, "7H 7S 2S 3S 3D")]


def test_a_tie_is_shared_and_the_odd_cent_goes_to_the_dealers_left(bench, decks):
    decks += TIED
    hand = sit_down(bench, "without-suits", 3).run()

    assert [win.cents for win in hand.settled.wins] == [38, 37]
    assert hand.gains == [13, -25, 12]


def first_claim(bench, decks):
    decks += TIED
    hand = sit_down(bench, game("without-suits", table={"ties": "first-claim"}), 3)
    while bench.waiting_for(hand.game) != "claims":
        bench.wait()
    return hand


def test_by_a_setting_a_tie_goes_to_the_first_claim(bench, decks):
    hand = first_claim(bench, decks)
    slow, loser, quick = hand.players
    late = slow.signed_move(hand.game, "bingo")

    assert refusal(bench, loser.signed_move(hand.game, "bingo")) == "out-of-turn"
    quick.move(hand.game, "bingo")

    assert hand.gains == [-25, -25, 50]
    assert refusal(bench, late) == "no-game"


def test_a_tie_that_nobody_claims_is_shared(bench, decks):
    assert first_claim(bench, decks).run().gains == [13, -25, 12]

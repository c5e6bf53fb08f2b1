"""The hand's incremental scoring, held against the obvious way."""

from firmware.terminal.hand import FAR, MOST_CARDS, Hand
from tests.firmware.portable import raises
from tests.firmware.terminal.bench import LINES, face, shuffled

ON_MICROPYTHON = True


def dealt(faces, shapes=LINES, depth=1, avoid=False, barred=()):
    hand = Hand(25, depth)
    hand.aim(shapes, avoid, barred)
    for number, numbers in enumerate(faces):
        hand.add(number, numbers)
    return hand


def scored(hand, *balls):
    for ball in balls:
        hand.mark(ball, True)
    while hand.unscored:
        hand.score()
    return hand


def gaps(numbers, depth, called):
    squares = [numbers[at * depth : at * depth + depth] for at in range(25)]
    unmarked = [at for at in range(25) if not any(n in called for n in squares[at])]
    return [[squares[at] for at in unmarked if shape >> at & 1] for shape in LINES]


def test_every_card_is_scored_and_ranked_as_a_plain_count_would():
    for depth in (1, 2):
        faces = [face(seed, depth) for seed in range(12)]
        hand, called = dealt(faces, depth=depth), [0]
        for ball in shuffled(75, depth)[:45]:
            called.append(ball)
            scored(hand, ball)
            plain = [gaps(numbers, depth, called) for numbers in faces]
            needs = [min(len(gap) for gap in card) for card in plain]
            assert list(hand.need) == needs
            assert list(hand.order) == sorted(range(12), key=lambda card: (needs[card], card))
            for card in (card for card in range(12) if needs[card] == 1):
                awaited = {n for gap in plain[card] if len(gap) == 1 for n in gap[0]}
                assert set(hand.awaited(card)) == awaited


def test_a_ball_rescores_only_the_cards_that_hold_it():
    faces = [face(seed) for seed in range(30)]
    hand = scored(dealt(faces))
    hand.mark(7, True)
    assert hand.unscored == [card for card in range(30) if 7 in list(faces[card])]


def test_the_largest_hand_is_scored_a_few_cards_at_a_time():
    hand = dealt([face(0)] * MOST_CARDS, shapes=list(range(1, 257)))
    hand.score()
    assert len(hand.unscored) == MOST_CARDS - 2
    with raises(ValueError):
        hand.add(999, face(1))


def test_a_card_bought_late_has_the_earlier_balls_marked():
    hand = scored(dealt([]), *face(3)[:5])
    hand.add(1, face(3))
    assert scored(hand).best_need() == 0
    assert hand.daubed == hand.called


def test_a_barred_card_comes_last_and_is_no_winner():
    hand = scored(dealt([face(0), face(1)], barred=[0]), *face(0)[:5])
    assert list(hand.order) == [1, 0]
    assert hand.best_need() > 0


def test_a_card_that_makes_an_avoided_shape_is_out():
    hand = scored(dealt([face(0), face(1)], avoid=True), *face(0)[:5])
    assert (hand.out(0), hand.out(1), list(hand.order)) == (True, False, [1, 0])
    assert hand.best_need() == FAR

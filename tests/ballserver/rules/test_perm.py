import pytest

from ballserver.refusal import Refusal
from ballserver.rules.cards import sealed_face
from ballserver.rules.perm import Perm, generate


@pytest.mark.parametrize(("kind", "depth"), [("75-ball", 1), ("double-action", 2)])
def test_each_column_has_its_own_numbers_and_the_centre_is_free(kind, depth):
    faces = generate(kind, 200, b"seed").faces.values()

    assert len(set(faces)) == 200
    for face in faces:
        assert len(set(face) - {0}) == 24 * depth
        for place, number in enumerate(face):
            square = place // depth
            assert number == 0 if square == 12 else (number - 1) // 15 == square % 5


def test_ninety_ball_tickets_come_in_strips_that_hold_every_number_once():
    faces = list(generate("90-ball", 595, b"seed").faces.values())

    assert len(faces) == 600
    for at in range(0, 600, 6):
        assert sorted(n for face in faces[at : at + 6] for n in face if n) == [*range(1, 91)]
    for face in faces:
        assert [9 - face[row : row + 9].count(0) for row in (0, 9, 18)] == [5, 5, 5]
        for column in range(9):
            numbers = [number for number in face[column::9] if number]
            assert numbers == sorted(numbers)
            assert {min(number // 10, 8) for number in numbers} == {column}


def test_a_perm_reads_back_with_the_same_digest():
    perm = generate("words-30", 50, b"seed")

    assert Perm.decode(perm.encode()).digest == perm.digest != generate("words-30", 50, b"x").digest


@pytest.mark.parametrize(
    "data", [b"", b"hardway-perm,2,75-ball\n", b"hardway-perm,1,75-ball\n1,x\n"]
)
def test_other_files_are_refused(data):
    with pytest.raises(Refusal):
        Perm.decode(data)


def test_a_sealed_face_is_the_first_numbers_drawn_of_each_column():
    face, used = sealed_face(tuple(range(75, 0, -1)))

    assert list(face[:5]) == [15, 30, 45, 60, 75]
    assert list(face[2::5]) == [45, 44, 0, 43, 42]
    assert used == 65

"""Checking a proof's cards: each is a line of the registered perm, or what its draw deals."""

import re

from ballserver.journal.entries import games, hall
from ballserver.proof.file import Proof
from ballserver.rules import cards
from host_tools.proof.draws import Draws
from host_tools.proof.extract import Extract, is_included, need

_FACE = re.compile(r"[0-9]{1,18}(,[0-9]{1,2})+")


def perm_faces(extract: Extract, proof: Proof, sold: set[int]) -> dict[int, bytes]:
    at, perm = extract.only(hall.PermRegistered)
    opened_at, opened = extract.only(games.GameOpened)
    need(at < opened_at and perm.digest == opened.perm, "The cards shown are not this game's.")
    faces = {}
    for row in proof.faces:
        printed = is_included(row, perm.cards + 1, bytes.fromhex(perm.root))
        need(
            printed and _FACE.fullmatch(row.text),
            "A card's face is not the one that was registered.",
        )
        number, *face = map(int, row.text.split(","))
        faces[number] = bytes(face)
    need(faces.keys() == sold, "The faces shown are not those of the cards that were bought.")
    return faces


def dealt_faces(extract: Extract, drawn: Draws) -> dict[int, bytes]:
    """Horses go by card number, and an earlier card that was returned moves each one up."""
    faces = {entry.card: bytes.fromhex(entry.face) for _, entry in extract.every(games.CardDealt)}
    for card, face in faces.items():
        sealed, horses = drawn.get(("card", card)), drawn.get(("horses", 0))
        possible = [cards.sealed_face(sealed.numbers)[0]] if sealed else []
        possible += map(cards.horse_face, horses.numbers[:card] if horses else ())
        need(face in possible, f"Card {card} is not the card that its draw gives.")
    return faces

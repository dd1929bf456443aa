"""The box's cubes, black die and cards. What the rules leave unknown is chosen here."""

from steamrollers.templates.board import CITY_COLOURS

COLOURS = tuple(dict.fromkeys(CITY_COLOURS.values()))
CUBES_OF_A_COLOUR = 10

# The shapes that each face allows, as `Piece.span`: 1 sharp, 2 gentle, 3 straight.
BLACK_DIE = ((1, 2), (1, 3), (2, 3)) * 2

# Every a side is one-shot, and worth a point if still unused at the end. Every b side lasts, at a price.
CARD_POINTS = {
    **{f"{number}a": 1 for number in range(1, 7)},
    **{"1b": -3, "2b": -1, "3b": -3, "4b": -1, "5b": -2, "6b": -1},
}


def is_lasting(card: str) -> bool:
    return card.endswith("b")


def faces_with(card: str, face: int) -> tuple[int, ...]:
    """What a card can turn a white die to. Card 5b's reroll is a move of its own."""
    if card in ("1a", "1b"):
        return tuple(other for other in range(1, 7) if other != face)
    if card == "5a":
        return tuple(other for other in (face - 1, face + 1) if 1 <= other <= 6)
    return (7 - face,) if card == "5b" else ()

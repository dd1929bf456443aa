"""Names that may be one player's, typed in two ways."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from steamrollers.scorer.standings import name_key

LEAST_LETTERS, MOST_LETTERS = 3, 100  # initials differ by a letter on purpose; anything longer is no name
MOST_ALIKE = 5  # any more in one pattern, such as "Team A" to "Team Z", are a series


def near_misses(names: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Pairs that differ by a letter: added, changed, or swapped with the next.

    Such names are equal once a letter is taken from one or both, so not every pair need be compared.
    """
    by_remainder: dict[str, list[str]] = defaultdict(list)
    for name in names:
        key = name_key(name)[:MOST_LETTERS]
        remainders = dict.fromkeys([key, *(key[:n] + key[n + 1 :] for n in range(len(key)))])
        earlier = (by_remainder[rest] for rest in remainders if len(by_remainder[rest]) < MOST_ALIKE)
        for other in dict.fromkeys(other for others in earlier for other in others):
            if _differ_by_a_letter(name_key(other), name_key(name)):
                yield other, name
        for rest in remainders:
            by_remainder[rest].append(name)


def _differ_by_a_letter(one: str, other: str) -> bool:
    if max(len(one), len(other)) < LEAST_LETTERS:
        return False
    while one and other and one[0] == other[0]:
        one, other = one[1:], other[1:]
    while one and other and one[-1] == other[-1]:
        one, other = one[:-1], other[:-1]
    if any(map(str.isdigit, one + other)):  # "Player 1" and "Player 2" are meant
        return False
    return max(len(one), len(other)) == 1 or (len(one) == 2 and one == other[::-1])

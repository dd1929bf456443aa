"""Mixed-radix numbers, which waste no bit and so keep a printed code coarse. Printed sheets depend on them."""

from collections.abc import Collection
from math import comb


class Digits:
    """An integer written or read as digits of any radix, least significant first."""

    def __init__(self, value: int = 0) -> None:
        self.value, self._weight = value, 1

    def put(self, digit: int, radix: int) -> None:
        if not 0 <= digit < radix:
            raise ValueError(f"{digit} is no digit of radix {radix}.")
        self.value += digit * self._weight
        self._weight *= radix

    def take(self, radix: int) -> int:
        self.value, digit = divmod(self.value, radix)
        return digit

    def put_subset(self, chosen: Collection[int], among: int) -> None:
        """Its size, then its rank in the combinatorial number system."""
        self.put(len(chosen), among + 1)
        self.put(sum(comb(index, k) for k, index in enumerate(sorted(chosen), 1)), comb(among, len(chosen)))

    def take_subset(self, among: int) -> set[int]:
        left = self.take(among + 1)
        rank, chosen = self.take(comb(among, left)), set()
        for index in reversed(range(among)):
            if left and comb(index, left) <= rank:
                rank -= comb(index, left)
                chosen.add(index)
                left -= 1
        return chosen

"""ORB features, and matching them."""

from typing import Any, NamedTuple

from steamrollers.scanner.canvas import Array

from .mats import cv, deleting, mat_of, taken

_FIRST_LEVEL, _POINTS_COMPARED = 0, 2  # OpenCV's defaults


class KeyPoint(NamedTuple):
    pt: tuple[float, float]
    size: float
    angle: float


class DMatch(NamedTuple):
    queryIdx: int
    trainIdx: int
    distance: float


class ORB(NamedTuple):
    features: int
    zoom: float
    levels: int
    edge: int
    patch: int
    contrast: int

    @classmethod
    def create(
        cls, count: int, zoom: float, levels: int, edge: int, patchSize: int, fastThreshold: int
    ) -> "ORB":
        return cls(count, zoom, levels, edge, patchSize, fastThreshold)

    def detectAndCompute(self, grey: Array, mask: Array | None) -> tuple[list[KeyPoint], Array]:
        allowed = cv.Mat.new() if mask is None else mat_of(mask)
        with deleting(self._made(), mat_of(grey), allowed, cv.KeyPointVector.new()) as (orb, image, _, found):
            descriptors = cv.Mat.new()
            orb.detectAndCompute(image, allowed, found, descriptors)
            corners = map(found.get, range(found.size()))
            return [KeyPoint((c.pt.x, c.pt.y), c.size, c.angle) for c in corners], taken(descriptors)

    def _made(self) -> Any:
        orb = cv.ORB.new(self.features, self.zoom, self.levels, self.edge, _FIRST_LEVEL, _POINTS_COMPARED)
        orb.setPatchSize(self.patch)
        orb.setFastThreshold(self.contrast)
        return orb


class BFMatcher(NamedTuple):
    norm: int

    def knnMatch(self, seen: Array, known: Array, k: int) -> list[list[DMatch]]:
        matcher, found = cv.BFMatcher.new(self.norm), cv.DMatchVectorVector.new()
        with deleting(matcher, found), deleting(mat_of(seen), mat_of(known)) as descriptors:
            matcher.knnMatch(*descriptors, found, k)
            return [_matches(found.get(n)) for n in range(found.size())]


def _matches(vector: Any) -> list[DMatch]:
    with deleting(vector):
        return [DMatch(m.queryIdx, m.trainIdx, m.distance) for m in map(vector.get, range(vector.size()))]

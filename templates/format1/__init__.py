"""The first page format. Printed sheets depend on it, so it is frozen."""

from collections.abc import Iterable
from typing import Self

from steamrollers.templates.code import seal, unseal
from steamrollers.templates.design import DEFAULT_LOOK, Caption, Frame, Look, PageFormat
from steamrollers.templates.format1 import artwork, layout, payload
from steamrollers.templates.geometry import MapLayout, fit_map
from steamrollers.templates.shapes import Shape


class Format1(PageFormat):
    NUMBER = 1
    FRAME = Frame(
        width=layout.WIDTH,
        height=layout.HEIGHT,
        picture_area=layout.PICTURE_AREA,
        map_area=layout.MAP_AREA,
        name=layout.NAME,
        notes=layout.NOTES,
        sums=layout.SUM_FIELDS,
        boxes=layout.BOXES,
        wheels=layout.WHEELS,
        markers=layout.MARKERS,
        code=layout.CODE,
        art=lambda _look: artwork.frame_art(),
        varying=layout.VARYING,
    )

    @classmethod
    def from_code(cls, code: bytes) -> Self:
        return cls(payload.unpack(unseal(code, cls.NUMBER)))

    def to_code(self) -> bytes:
        return seal(self.NUMBER, payload.pack(self.blank))

    @property
    def layout(self) -> MapLayout:
        return fit_map(self.blank.map, self.frame.map_area, layout.MAX_HEX_RADIUS)

    def map_art(self, look: Look = DEFAULT_LOOK) -> Iterable[Shape]:
        return [*artwork.map_art(self.layout, look.ink == "colour"), *artwork.coordinates_art(self.layout)]

    def barrier_art(self, look: Look = DEFAULT_LOOK) -> Iterable[Shape]:
        return artwork.barrier_art(self.layout, self.blank.barriers)

    def caption_art(self, caption: Caption, look: Look) -> Iterable[Shape]:
        return artwork.caption_art(caption.game, caption.map_name)

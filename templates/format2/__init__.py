"""The second page format. Printed sheets depend on it, so only its words may change."""

from collections.abc import Iterable
from typing import Self

from steamrollers.templates.code import seal_as_text, unseal_text
from steamrollers.templates.design import USUAL_LOOK, Caption, Frame, Look, PageFormat
from steamrollers.templates.format2 import frame_art, layout, map_art, payload, scenery
from steamrollers.templates.format2.palette import Palette
from steamrollers.templates.geometry import MapLayout, fit_map
from steamrollers.templates.shapes import Shape


class Format2(PageFormat):
    NUMBER = 2
    FRAME = Frame(
        width=layout.WIDTH,
        height=layout.HEIGHT,
        picture_area=layout.PICTURE_AREA,
        map_area=layout.MAP_AREA,
        name=layout.NAME,
        notes=layout.NOTES,
        boxes=layout.BOXES,
        wheels=(),
        markers=layout.MARKERS,
        code=layout.CODE,
        art=frame_art.frame_art,
        varying=layout.VARYING,
    )
    SITE_CODE = layout.SITE_CODE

    @classmethod
    def from_code(cls, code: bytes) -> Self:
        return cls(*payload.unpack(unseal_text(code, cls.NUMBER)))

    def to_code(self) -> bytes:
        return seal_as_text(self.NUMBER, payload.pack(self.blank, self.ticket, self.player))

    @property
    def layout(self) -> MapLayout:
        return fit_map(self.blank.map, self.frame.map_area, layout.MAX_HEX_RADIUS)

    def map_art(self, look: Look = USUAL_LOOK) -> Iterable[Shape]:
        return map_art.map_art(self.layout, Palette(look))

    def barrier_art(self, look: Look = USUAL_LOOK) -> Iterable[Shape]:
        sides = [self.layout.edge(edge) for edge in sorted(self.blank.barriers)]
        return scenery.mountains(sides, self.layout.radius, Palette(look))

    def caption_art(self, caption: Caption, look: Look) -> Iterable[Shape]:
        return frame_art.caption_art(caption, Palette(look))

    def reader_art(self, site: str | None, event: str, look: Look) -> Iterable[Shape]:
        return frame_art.reader_art(site, event, Palette(look))

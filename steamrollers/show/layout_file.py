"""`print --layout`: where everything lies on each page, in millimetres."""

from steamrollers.scorer.sheet import Sheet
from steamrollers.scorer.sheet_file import sheet_to_data
from steamrollers.sheets.pad import Pad, PlannedGame, Slot


def layout_data(pad: Pad, other_pages: int) -> dict[str, object]:
    pages = [*pad.pages, *[()] * other_pages]
    return {
        "format": 1,
        "pages": [{"size": pad.size, "sheets": [_sheet_data(*placed) for placed in page]} for page in pages],
    }


def _sheet_data(slot: Slot, game: PlannedGame) -> dict[str, object]:
    def mm(values: tuple[float, ...]) -> list[float]:
        return [round(value, 3) for value in values]

    design = game.design
    frame, layout, blank = design.frame, design.layout, design.blank
    board = blank.map
    return {
        "rect": mm(slot.rect),
        "game": game.number,
        "blank": sheet_to_data(Sheet(board, blank.barriers, player=design.player, ticket=design.ticket)),
        "hex_radius": round(layout.radius * slot.scale, 3),
        "hexes": {
            str(at): {"centre": mm(slot.point(centre)), "region": board.region_of[at], "kind": board.kind(at)}
            for at, centre in layout.centres.items()
        },
        "boxes": {name: [mm(slot.area(box)) for box in boxes] for name, boxes in frame.boxes.items()},
        "name": mm(slot.area(frame.name)),
        "notes": mm(slot.area(frame.notes)),
    }

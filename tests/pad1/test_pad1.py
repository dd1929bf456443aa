from pathlib import Path

import steamrollers
from steamrollers.render.overlay import overlay_of
from steamrollers.scorer.sheet import load_sheet
from steamrollers.store.catalogue import Store
from steamrollers.store.custom_maps import CustomMaps
from steamrollers.templates.learnt_pad import load_pad
from tests.helpers import copy_folder, marks

HERE = Path(__file__).parent


def test_the_pad_file_reads_its_sheet():
    assert marks(steamrollers.read_sheet(HERE / "played.jpg", HERE / "box.pad")) == load_sheet(
        HERE / "played.json"
    )


def test_the_kept_pad_and_the_saved_game_open_whole(tmp_path):
    root, pad = copy_folder(HERE / "saved", tmp_path / "saved"), load_pad(HERE / "box.pad")
    assert [(kept.map, kept.plan, kept.picture) for kept in CustomMaps(root).pads()] == [
        (pad.map, pad.plan, pad.picture)
    ]
    (entry,) = Store(root).games()[0].entries
    assert entry.result.sheet == load_sheet(HERE / "played.json")
    assert overlay_of(entry.result.reading).design.plan == pad.plan

from pathlib import Path

import steamrollers
from phone.transfer import import_archive
from steamrollers.scorer.sheet import load_sheet
from steamrollers.store.catalogue import Store
from steamrollers.store.events import event_file, saved_events
from tests.helpers import marks

HERE = Path(__file__).parent


def test_the_photo_gives_its_ticket():
    sheet = steamrollers.read_sheet(HERE / "ticket.jpg")
    assert marks(sheet) == load_sheet(HERE / "ticket.json") and sheet.ticket


def test_the_export_is_scored_and_imported_whole(tmp_path):
    store = Store(tmp_path)
    with (HERE / "games.zip").open("rb") as archive:
        import_archive(store, archive)
    entries = [entry for game in store.games() for entry in game.entries]
    scored = [result.sheet for result in steamrollers.score(HERE / "games.zip")]
    assert all(entry.result.sheet in scored for entry in entries)
    assert len(entries) == len(scored) == 2 and all(entry.result.jpeg for entry in entries)
    (event,) = saved_events(store.root, store.listing())
    assert [sorted(names) for names in event.record.plan.seating.values()] == [["Ann", "Zoë"]]
    assert event.sheets == 1 and event_file(store.root, event.key, ".pdf").is_file()

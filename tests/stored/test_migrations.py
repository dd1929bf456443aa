import io
import json
import zipfile
from pathlib import Path

import pytest
from PIL import Image, ImageDraw

import steamrollers
from steamrollers import Doubt, Sheet
from steamrollers.files.names import digest, short_hash
from steamrollers.i18n import Message
from steamrollers.messages import DoubtMsg, PadMsg, PhotoMsg, PrintMsg
from steamrollers.migrations import upgrade_event
from steamrollers.scorer.sheet import parse_failure
from steamrollers.store.catalogue import Store
from steamrollers.store.contents import Contents
from steamrollers.store.events import load_event_records
from steamrollers.templates.draft import Draft
from tests.papers import photo, tablecloth
from tests.phones import Table

HERE = Path(__file__).parent
SENTENCES = json.loads((HERE / "sentences.json").read_text("utf-8"))
FRIDAY, TABLE = "2026-12-30 game 1", "Cup (vgem)/round 1 table 1"


@pytest.fixture
def root(tmp_path):
    with zipfile.ZipFile(HERE / "second-release.zip") as archive:
        archive.extractall(tmp_path)
    return tmp_path


def loaded_code(words, group):
    if group == "doubt":
        return Sheet.from_data({"doubts": [{"where": "sheet", "why": words}]}).doubts[0].message.code
    if group == "pad":
        return Draft.from_data({"unsure": [words]}).unsure[0].code
    if group in ("photo", "file"):
        return parse_failure({"failed": words}).message.code
    return upgrade_event({"notes": ["", words]})["notes"][1]["message"]["code"]


def test_every_stored_sentence_gets_its_code():
    """If this fails after a rewording, add the old wording to `migrations`."""
    assert {words: loaded_code(words, code.split(".")[0]) for words, code in SENTENCES.items()} == SENTENCES


def test_a_migrated_doubt_has_the_parameters_of_a_fresh_one():
    why = "The track here is unclear; it may be empty. It was read as N-S."
    (doubt,) = Sheet.from_data({"doubts": [{"where": "C4", "why": why}]}).doubts
    assert (doubt.message, doubt.why) == (DoubtMsg.HEX_UNCLEAR(other="", read="N-S"), why)


def test_a_migrated_doubt_counts_its_list():
    fresh = Doubt("bonus", DoubtMsg.BOXES_SCRIBBLED(boxes=[1, 2, 3], count=3, read=0))
    assert Sheet.from_data({"doubts": [{"where": "bonus", "why": fresh.why}]}).doubts == (fresh,)


def test_a_refused_scan_that_is_sent_again_is_refused_once(tmp_path):
    page, scan = Image.open(io.BytesIO(tablecloth())), io.BytesIO()
    ImageDraw.Draw(page).rectangle((50, 50, 250, 150), "black")
    page.save(scan, "PDF", save_all=True, append_images=[page])
    table = Table(tmp_path)
    old_ids = (short_hash(f"{digest(scan.getvalue())}, page {number}") for number in (1, 2))
    notes_file = table.game.contents.folder / ".steamrollers/game"
    refusals = [{"id": old_id, "why": str(PhotoMsg.NO_SHEET)} for old_id in old_ids]
    notes_file.write_text(json.dumps(json.loads(notes_file.read_bytes()) | {"format": 1, "refusals": refusals}))
    table.upload(scan.getvalue())
    assert len(table.game.contents.open_refusals) == 2


def test_a_failure_inside_a_failure_is_migrated_too():
    failure = parse_failure({"failed": f"{PhotoMsg.CUT_OFF} It is Smith, Ann's sheet for round 2, table 13."})
    assert failure.message == PhotoMsg.WHOSE_SHEET(
        cause=PhotoMsg.CUT_OFF, player="Smith, Ann", round=2, table=13
    )


@pytest.mark.parametrize(
    "words",
    [
        "Ask Bob: he knows, I think.",
        "",
        "{read}",
        "Ask Bob. If it is N-S, the total would be 40.",
        "Box 4 " * 5000,
    ],
)
def test_a_persons_own_words_stay_as_they_are(words):
    assert Sheet.from_data({"doubts": [{"where": "C4", "why": words}]}).doubts[0].message == words
    assert parse_failure({"failed": words}).message == words


def test_a_saved_game_opens_whole_and_is_not_rewritten(root):
    before = {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}
    game = Store(root).reload(root / FRIDAY)
    assert (game.title, [entry.result.label for entry in game.entries]) == (
        "Friday",
        ["Zoë", "Sheet 2", "Sheet 3"],
    )
    assert [refusal.why for refusal in game.notes.refusals] == [PhotoMsg.NO_SHEET, PhotoMsg.CODE_UNREADABLE]
    doubts = [doubt.message for result in game.results for doubt in result.doubts]
    assert [message.code for message in doubts] == ["doubt.hex_hidden", "doubt.unfinished"]
    assert not any(sheet.is_edited for sheet in game.contents.counted[1:])
    assert {path: path.read_bytes() for path in before} == before


def test_pages_and_sheet_numbers_become_numbers(root):
    places = {name: record.place for name, record in Contents.load(root / "night").ledger.files.items()}
    assert places == {
        **dict.fromkeys(("blurred.json", "cloth.json"), (0, 0)),
        **{"scan-p001.json": (1, 0), "scan-p002-1.json": (2, 1), "scan-p002-2.json": (2, 2)},
    }


def test_a_tournament_keeps_its_titles_absences_and_notes(root):
    game = Store(root).reload(root / TABLE)
    assert (game.notes.title, str(game.title), game.notes.absent) == ("", "Cup, round 1, table 1", (3,))
    assert not game.game.provisional
    (event,) = load_event_records(root)
    stored = json.loads(next(root.glob(".steamrollers/events/*.json")).read_bytes())["notes"]
    assert [str(note).rstrip(".") for note in event.notes] == [
        note.rstrip(".").replace("'Spring tournament'", "…") for note in stored
    ]
    assert all(isinstance(note, Message) for note in event.notes)
    assert event.notes[0].params["games"].code == PrintMsg.EVENT_SUMMARY.code


def test_a_draft_keeps_what_its_owner_should_check(root):
    stored = json.loads(next(root.glob(".steamrollers/maps/*.json")).read_bytes())["draft"]
    draft = Draft.from_data(stored)
    assert draft.to_data()["unsure"] == stored["unsure"] and Draft.from_data(draft.to_data()) == draft
    assert PadMsg.TOWN_UNCLEAR(hexes=["H1", "C3"]) in draft.unsure
    assert Draft.from_data(draft.to_data() | {"unsure": []}).unsure == ()


def test_a_change_loses_nothing_and_the_stored_words_still_confirm_a_doubt(root):
    table = Table(root / FRIDAY)
    before = table.game
    (doubt,) = json.loads((root / FRIDAY / "Sheet 1.json").read_bytes())["doubts"]
    undo = table.edit("confirm", table.ids[0], where=doubt["where"], why=doubt["why"])
    table.edit("players", count=4)
    assert not table.sheets[0].doubts
    assert table.send(undo).status_code == 200
    table.restart()
    assert (table.game.notes.refusals, table.sheets) == (
        before.notes.refusals,
        [r.sheet for r in before.results],
    )


def test_saving_a_scan_again_leaves_a_deleted_sheet_of_the_second_release_deleted(tmp_path):
    first, second = (Image.open(io.BytesIO(content)) for content in (photo("bob"), photo("ann?", "cy")))
    first.save(scan := tmp_path / "scan.pdf", save_all=True, append_images=[second], quality=92)
    steamrollers.score(scan, save=tmp_path / "out")
    (ledger_file,) = tmp_path.glob("out/*/.steamrollers/saved")
    ledger, folder = json.loads(ledger_file.read_bytes()), ledger_file.parents[1]
    del ledger["format"]
    record = ledger["files"]["scan-p002-1.json"]
    record["read"]["doubts"] = [
        {key: doubt[key] for key in ("where", "why")} for doubt in record["read"]["doubts"]
    ]
    record["digest"] = "of the file in its old words"
    for record in ledger["files"].values():
        record["place"] = f", page {record.pop('page')}" + (
            f", sheet {n}" if (n := record.pop("number", 0)) else ""
        )
    ledger_file.write_text(json.dumps(ledger))
    (folder / "scan-p002-1.json").unlink()

    (warning,) = steamrollers.score(scan, save=tmp_path / "out").warnings
    assert "was deleted, and stays so" in warning
    assert sorted(path.name for path in folder.glob("*.json")) == ["scan-p001.json", "scan-p002-2.json"]

import io
import zipfile

import pytest

from phone import transfer
from phone.transfer import archive_of, import_archive
from steamrollers.exceptions import MalformedError
from steamrollers.store.catalogue import Store
from steamrollers.store.custom_maps import CustomMaps
from steamrollers.store.game_edits import apply_edits
from steamrollers.store.transaction import transaction
from tests.helpers import ROOT, RULES_22

EXPORTED = (ROOT / "tests/phone1/games.zip").read_bytes()


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(content := io.BytesIO(), "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def exported(folder):
    return archive_of(folder, [path for path in folder.rglob("*") if path.is_file()])


def imported(store, content):
    return import_archive(store, io.BytesIO(content))


def fridays(store):
    return [(game.is_removed, game.points) for game in store.listing().games if game.title == "Friday"]


def test_a_game_never_counts_twice_and_is_never_overwritten(tmp_path):
    store = Store(tmp_path)
    assert imported(store, EXPORTED) == "Imported 2 games, 1 tournament."
    assert "Here already: 2 games" in imported(store, EXPORTED)
    game = next(game for game in store.games() if game.title == "Friday")
    with transaction(store.root) as games:
        apply_edits(
            games.open(game.contents.folder),
            [{"op": "count", "sheet": game.entries[0].id, "name": "bonus", "by": 1}],
        )
    assert "under Removed games" in imported(store, EXPORTED)
    assert "Here already: 2 games" in imported(store, EXPORTED)
    assert sorted(fridays(store)) == [(False, 24), (True, 0)]

    other = Store(tmp_path / ".other")
    imported(other, exported(store.root))
    assert sorted(fridays(other)) == sorted(fridays(store))


@pytest.mark.parametrize("saved", ["format1/saved", "pad1/saved"])
def test_a_computers_folder_comes_in_with_its_pads(tmp_path, saved):
    store, source = Store(tmp_path), ROOT / "tests" / saved
    imported(store, exported(source))
    assert [game.results[0].sheet for game in store.games()] == [
        game.results[0].sheet for game in Store(source).games()
    ]
    assert len(CustomMaps(store.root).pads()) == len(CustomMaps(source).pads())
    assert "Imported 0 games" in imported(store, exported(source))


def test_no_name_leads_out_and_what_is_left_out_is_told(tmp_path):
    store = Store(tmp_path / "games")
    said = imported(
        store, zipped({"/night/ann.json": RULES_22.read_bytes(), "../x.json": "{}", "bob.jpg": "x"})
    )
    assert "Left out: 1 other file" in said
    assert [path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.json")] == [
        "games/night/ann.json"
    ]


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (EXPORTED[:-5000], "damaged"),
        (zipped({"photo.jpg": "x"}), "no saved game"),
        (zipped({"a.json": "{}"}, zipfile.ZIP_BZIP2), "unusual way"),
        (zipped({"a.json": bytes(2_000_000)}), "over the limit"),
    ],
    ids=["cut off", "photos", "bzip2", "large"],
)
def test_a_bad_archive_changes_nothing(tmp_path, monkeypatch, content, why):
    monkeypatch.setattr(transfer, "MAX_BYTES", 1_000_000)
    with pytest.raises(MalformedError, match=why):
        imported(Store(tmp_path), content)
    assert not list(tmp_path.iterdir())

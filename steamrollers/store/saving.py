"""`score --save`: a sheet file for each result, in folders that mirror the games.

Saving again updates what nobody has touched. What was corrected, removed, retaken or renamed stays so.
"""

import logging
import os.path
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from steamrollers.store.arrivals import Arrivals
from steamrollers.store.change import Change, changing
from steamrollers.store.files import HIDDEN_FOLDER, is_read_only, real_path
from steamrollers.store.papers import Likeness, admit, corrected_like, likeness, note_repeat
from steamrollers.store.placing import Placer
from steamrollers.store.records import BIN, Record, load_notes
from steamrollers.store.saved_sheet import SavedSheet
from steamrollers.store.tables import note_table
from steamrollers.templates.errors import SteamrollersError

log = logging.getLogger(__name__)


@dataclass
class Saved:
    notes: list[str] = field(default_factory=list)  # on what was not simply saved
    twice: list[str] = field(default_factory=list)  # on papers that this run's own results may count twice
    error: str | None = None


def save_games(
    root: Path, games: Sequence[Arrivals], named: Sequence[Path], overwrite: bool
) -> Iterator[Saved]:
    """One for each game, so that an error costs no other. `named` are the paths that the user gave."""
    placer = Placer(root, named)
    inputs = {path for game in games for path in game.files}
    for game in games:
        try:
            yield _save_game(game, placer, inputs, overwrite)
        except SteamrollersError as error:
            log.info("not saved", exc_info=error)
            yield Saved(error=str(error))


def _save_game(game: Arrivals, placer: Placer, inputs: set[Path], overwrite: bool) -> Saved:
    for folder, is_new in placer.folders_for(game):
        with changing(folder) as change:
            if is_new and change.is_game:
                continue  # another run has just taken it
            saving = _Saving(change, game, inputs, overwrite)
            saving.save()
        if is_new and placer.was_taken(game):
            cause = f"{game.name} shares no unchanged photo or file with {placer.mirrored(game)}"
            saving.notes.append(f"{cause}, so it is saved as a new game, in {folder}.")
        return Saved(saving.notes, saving.twice)
    return Saved()


class _Saving:
    """One game's new readings, on their way into its folder."""

    def __init__(self, change: Change, game: Arrivals, inputs: set[Path], overwrite: bool) -> None:
        self._change, self._game, self._inputs, self._overwrite = change, game, inputs, overwrite
        self.notes: list[str] = []
        self.twice: list[str] = []
        self._claimed: set[str] = set()  # the names that stand for this run's readings
        self._papers_seen: set[str] = set()

    def save(self) -> None:
        change, game = self._change, self._game
        is_in_place = real_path(change.folder) == game.origin
        best = (new for n, new in enumerate(game.sheets) if n not in game.duplicates)
        sheets = [new for new in best if not (is_in_place and new.record.source in change.sheets)]
        if not sheets:
            return
        if change.notes.is_removed:
            self.notes.append(
                f"{change.folder} was removed, so nothing was saved there. Restore it in `serve`."
            )
            return
        if not change.is_game:
            copied = load_notes(game.origin)
            refusals = tuple(replace(refusal, has_picture=False) for refusal in copied.refusals)
            change.notes = replace(copied, refusals=refusals, request="", is_removed=False, removed_with=())
            change.begin(game.played)
        if game.table:
            note_table(change, game.table, game.seated)
        change.origin = str(game.origin)
        strangers = [new for new in sheets if not self._take_by_content(new)]
        for new in [new for new in strangers if not self._take_by_name(new)]:
            self._add(new)
        self._drop_outdated()
        for duplicate, counted in game.duplicates.items():
            self._note_duplicate(game.sheets[duplicate], game.sheets[counted])
        for older, newer in change.unsure_pairs():
            pair = f"{older.name} and {newer.name} in {change.folder}"
            said = self.twice if {older.name, newer.name} <= self._claimed else self.notes
            said.append(f"{pair} may be one piece of paper. Delete one, or answer that in `serve`.")

    def _note_duplicate(self, duplicate: SavedSheet, best: SavedSheet) -> None:
        records = self._change.ledger.files
        views = {(record.photo, record.place): name for name, record in records.items()}
        name = views.get((best.record.photo, best.record.place))
        if name and duplicate.record.photo and (duplicate.record.photo, duplicate.record.place) not in views:
            note_repeat(self._change, duplicate, records[name].papers or (name,))

    def _unclaimed(self) -> dict[str, Record]:
        return {name: r for name, r in self._change.ledger.files.items() if name not in self._claimed}

    def _take_by_content(self, new: SavedSheet) -> bool:
        """Whether this very photo was saved before, under whatever name."""
        counted, wanted = {sheet.name for sheet in self._change.counted}, new.record

        def preference(name: str) -> tuple[bool, bool]:
            return records[name].source == wanted.source, name in counted

        records = {
            name: record
            for name, record in self._unclaimed().items()
            if wanted.photo
            and (record.photo, record.place) == (wanted.photo, wanted.place)
            # Typed files and empty ones can be alike without being one.
            and (new.jpeg or record.source == wanted.source or record.source not in self._game.sources)
        }
        return bool(records) and self._take(max(records, key=preference), new)

    def _take_by_name(self, new: SavedSheet) -> bool:
        """Whether a file of its name was saved before, and has been changed or replaced since."""
        counted = {sheet.name for sheet in self._change.counted}
        for name, record in sorted(self._unclaimed().items(), key=lambda entry: entry[0] not in counted):
            if (record.source, record.place) == (new.record.source, new.record.place) and self._take(name, new):
                return True
        for old in self._change.counted:  # the ledger may have been lost
            if old.record == Record() and old.name == f"{new.name}.json" and old.outcome == new.outcome:
                return self._take(old.name, new)
        return False

    def _take(self, name: str, new: SavedSheet) -> bool:
        """False if what is saved under that name turns out to be another sheet."""
        change = self._change
        old = change.sheets.get(name)
        record = old.record if old else change.fileless[name]
        if _is_another(old, record, new):
            return False
        papers = set(record.papers or (name,))
        if old and not old.is_removed:
            if self._is_input(old) and new.sheet and new.jpeg:
                return False  # a new photo beside it: if it is a retake, the input is set aside whole
            self._update(old, new)
        elif any(papers & set(other.papers) for other in change.counted):
            if record.photo not in ("", new.record.photo):
                return False  # a new photo, to be held against the retake
        elif record.is_repeat:
            if not change.has_paper(record):
                return False
        elif record.failed and new.sheet:
            return False  # it was only the failure that the user did away with
        elif not record.failed:
            how = "removed, and stays so. Restore it" if old else "deleted, and stays so. Add its photo"
            self.notes.append(f"{change.folder / name} was {how} in `serve`, if you want it.")
        self._claimed.add(name)
        self._papers_seen |= papers
        return True

    def _update(self, old: SavedSheet, new: SavedSheet) -> None:
        change, path = self._change, self._change.path_of(old)
        is_same_reading = old.outcome == new.outcome
        if not new.sheet and (old.sheet or old.is_edited):
            self._note_failure(new)
        elif not is_same_reading and (is_read_only(path) or self._is_input(old)):
            self.notes.append(f"{path} is read-only or an input, so it was kept as it is.")
        elif new.sheet and not old.sheet and not old.is_edited:
            del change.sheets[old.name]  # its paper may have come in by another photo meanwhile
            self._admit(replace(new, name=old.name))
        elif is_same_reading or not old.is_edited or self._overwrite:
            self._replace(old, replace(new, content=old.content) if is_same_reading and old.is_edited else new)
        elif new.jpeg and old.jpeg and old.record.photo not in ("", new.record.photo):
            self._replace(old, corrected_like(old, new))
            self.notes.append(f"{path} was read from a new photo, and has kept its corrections.")
        else:
            self.notes.append(f"{path} was edited, so it was kept as it is. Add --overwrite to replace it.")
            change.put(old, photo=new.record.photo, source=new.record.source)

    def _replace(self, old: SavedSheet, new: SavedSheet) -> None:
        change, before = self._change, old.record
        is_irreplaceable = old.is_edited or (old.sheet and before.photo not in ("", new.record.photo))
        if is_irreplaceable and old.outcome != new.outcome:
            copy = replace(old, name=change.free_name(old.stem), is_removed=True)
            self._claimed.add(change.put(copy, source="", photo="", saved_as="", papers=old.papers).name)
        jpeg = old.jpeg if old.jpeg and before.photo == new.record.photo else new.jpeg
        known = {key: getattr(before, key) for key in ("saved_as", "papers", "maybe", "apart")}
        change.put(replace(new, name=old.name, jpeg=jpeg), **known)

    def _add(self, new: SavedSheet) -> None:
        if not new.sheet and (covered := self._readings_within(new)):
            self._claimed.update(covered)
            self._note_failure(new)
        else:
            self._admit(replace(new, name=self._change.free_name(new.name)))

    def _admit(self, new: SavedSheet) -> None:
        admitted = admit(self._change, new, may_replace=self._is_outdated_by_a_retake)
        self._claimed.update((new.name, admitted.sheet.name))
        if any(map(self._is_input, admitted.replaced if admitted.is_new else [admitted.sheet])):
            self.twice.append(f"{new.record.source} shows a saved sheet again. Score the folder once more.")
        for old in admitted.replaced:
            if old.sheet:
                path = self._change.path_of(old)
                self.notes.append(
                    f"{new.record.source} is a new photo of {path}, and takes over its corrections."
                )

    def _is_outdated_by_a_retake(self, old: SavedSheet) -> bool:
        """Two photos that this run counts as two are both saved, and the game asks."""
        return old.name not in self._claimed

    def _is_input(self, old: SavedSheet) -> bool:
        return real_path(self._change.path_of(old)) in self._inputs

    def _readings_within(self, failed: SavedSheet) -> list[str]:
        """The sheets that were read before from the file or the page that has now failed as a whole."""
        now = failed.record
        return [
            name
            for name, record in self._unclaimed().items()
            if not record.failed
            and (record.source == now.source or (now.photo and record.photo == now.photo))
            and f"{record.place},".startswith(f"{now.place},")
        ]

    def _note_failure(self, new: SavedSheet) -> None:
        source = new.record.source + new.record.place
        self.notes.append(f"{source} could not be read this time, so what was saved of it before is kept.")

    def _drop_outdated(self) -> None:
        """Untouched readings of a file that now gives others; and failures and repeats whose file is gone."""
        change = self._change
        for old in change.counted:
            source = old.record.source
            is_wanted = old.name in self._claimed or old.is_edited or self._papers_seen & set(old.papers)
            if not source or is_wanted or self._is_input(old):
                continue
            is_read_now, is_gone = source in self._game.sources, not os.path.lexists(self._game.origin / source)
            if not old.sheet and (is_read_now or is_gone):
                del change.sheets[old.name]
            elif is_read_now or (is_gone and self._is_unwanted(old)):
                change.set_removed(old, True)
                self.notes.append(
                    f"{change.path_of(old)} is now removed, since {source} is changed, gone or a duplicate."
                )

    def _is_unwanted(self, old: SavedSheet) -> bool:
        """It was a second photo, or the copy of a sheet that has been removed from its own game."""
        was_removed = os.path.lexists(self._game.origin / HIDDEN_FOLDER / BIN / old.record.source)
        return was_removed or any(old in pair for pair in self._change.unsure_pairs())


def _is_another(old: SavedSheet | None, record: Record, new: SavedSheet) -> bool:
    """A camera uses a file's name again. A typed file is whatever its name says."""
    if not (new.jpeg and new.sheet) or record.failed:
        return False
    if record.photo == new.record.photo and (not record.place or record.digest == new.record.digest):
        return False  # but a later reader may number the sheets of one photo differently
    if old is None:
        return bool(record.photo) and record.digest != new.record.digest
    return bool(old.sheet) and likeness(old, new) in (Likeness.OTHER, Likeness.COPY)

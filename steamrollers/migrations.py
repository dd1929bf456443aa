"""Bring stored data of earlier releases up to date as it is loaded. No other module knows their words.

Those releases stored English sentences, where a `message` now stands beside the words. A sentence is recognised
by its wording in the catalog, or else in `_OLD_WORDINGS`. One that is neither stays as somebody's own words.
"""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from hashlib import sha256
from string import Formatter
from typing import Any

from steamrollers.i18n import CATALOG, Message, text_to_data
from steamrollers.messages import PhotoMsg

Data = Mapping[str, Any]

HIDDEN_FILES_FORMAT = 2  # of a saved game's hidden files, and of a printed tournament's
MAX_SENTENCE_CHARACTERS = 1000  # ours are shorter, and matching a longer one could be slow
# By these, an output of an earlier release is known.
OLD_REPORT_TITLE = "<title>SteamRollers results</title>"
OLD_SEAT_CAPTION = re.compile(r"Round \d+ · table \d+ · seat \d")

# Before you reword a message that is stored, add its old wording here.
_OLD_WORDINGS = {
    "This browser cannot open this {kind} file. Use Take a photo, or save it as a JPEG. On an iPhone, choose "
    "Most Compatible for the camera.": PhotoMsg.BROWSER_CANNOT_OPEN,
    "The file is empty. Copy it from the phone or scanner again.": PhotoMsg.EMPTY,
    "This {kind} file is damaged or cut off. Copy it from the phone or scanner again.": PhotoMsg.DAMAGED,
    "This is not a picture, PDF or sheet file. Save the photo as JPEG, HEIC, AVIF, WebP, PNG "
    "or TIFF.": PhotoMsg.UNKNOWN_TYPE,
    "There is no sheet in this picture that can be made out. Photograph a sheet that steamrollers printed, "
    "sharp, from above, with its black squares in view. The publisher's pad cannot be read.": PhotoMsg.NO_SHEET,
}
# The first release stored no kind, so the words must tell. The first match wins.
_KIND_BY_WORDS = {
    "scribbled": "scribbled out",
    "hidden": "covered, in glare|Something hides this city",
    "doubled": "two pieces here",
    "inked": "beside the printed ones",
    "wheel": "the wheel under it",
    "numbers": "seem to hold numbers",
    "gap": "gap in the run",
    "full": "No box is left",
    "unlinked": "no track links",
    "tiny": "so small in the picture",
    "blurred": "so blurred",
    "unclear": "is unclear|seems to be inked|may be a barrier",
}
# It also ended a doubt with the totals of its first reading, which any correction outdates.
_STALE_TOTALS = re.compile(r" (With|If it is|Read otherwise)[^.]{0,80}, the total [wc]ould [^.]{0,80}\.$")
_FIELD_PATTERNS = {None: "", "count": "([0-9]{1,9})"}
_MARKS = {"empty": "", "on": True, "off": False}


def upgrade_doubt(doubt: Data) -> Data:
    if "id" in doubt:
        return doubt
    why = doubt["why"]
    kinds = (kind for kind, words in _KIND_BY_WORDS.items() if re.search(words, why))
    inferred: dict[str, Any] = {"kind": next(kinds, "other")}
    if doubt["where"] == "engine" and (box := re.match("Engine box ([1-6])", why)):
        inferred["box"] = int(box[1])
    given = {key: value for key, value in doubt.items() if value is not None}
    ours = _with_message(given | {"why": _STALE_TOTALS.sub("", why)}, "why", "doubt", "pad")
    return inferred | (ours if "message" in ours.keys() - given.keys() else given)


def upgrade_failure(failure: Data, words_key: str) -> Data:
    return _with_message(failure, words_key, "photo", "file", "format")


def upgrade_unsure(pad: Data) -> list[Data]:
    """A pad's or a draft's things to check. `unsure` decides how many there are, since people may edit it."""
    lines, messages = pad.get("unsure", []), pad.get("messages")
    if isinstance(messages, list) and len(messages) == len(lines):
        return [{"text": line, "message": message} for line, message in zip(lines, messages, strict=True)]
    return [_with_message({"text": line}, "text", "pad") for line in lines]


def upgrade_ledger(ledger: Data) -> Data:
    if re.search(r"[/\\]", origin := str(ledger.get("origin"))):  # a path, which told where the photos lie
        ledger = {**ledger, "origin": sha256(os.fsencode(origin)).hexdigest()[:16]}
    if _is_current(ledger) or not isinstance(files := ledger.get("files"), dict):
        return ledger
    records = {name: record for name, record in files.items() if isinstance(record, dict)}
    upgraded = {name: record | _place(str(record.get("place"))) for name, record in records.items()}
    return {**ledger, "files": upgraded}


def upgrade_notes(notes: Data) -> Data:
    if _is_current(notes):
        return notes
    refusals = (entry for entry in _list(notes.get("refusals")) if isinstance(entry, dict))
    upgraded = {**notes, "refusals": [upgrade_failure(refusal, "why") for refusal in refusals]}
    upgraded["absent"] = [int(seat) for seat in _list(notes.get("absent")) if re.fullmatch("[0-9]", str(seat))]
    table = re.fullmatch(r"(.*), round ([0-9]{1,3}), table ([0-9]{1,3})", str(notes.get("title")))
    if table and notes.get("table"):
        upgraded |= {"title": "", "event": table[1], "round": int(table[2]), "table_number": int(table[3])}
    return upgraded


def upgrade_replies(replies: Data) -> dict[str, Any]:
    """Their sheets' addresses began with the key that lets phones in."""
    return {
        key: reply | {"sheets": [re.sub(".*(?=/games/)", "", str(url)) for url in _list(reply.get("sheets"))]}
        if "sheets" in reply
        else reply
        for key, reply in replies.items()
        if isinstance(reply, dict)
    }


def upgrade_event(event: Data) -> Data:
    """It kept the roster as it was pasted, and quoted from it, with any addresses and telephone numbers."""
    if _is_current(event):
        return event
    summary, *warnings = event["notes"]
    unquoted = (re.sub(r"(?s)(?<=of the roster, ).*(?=, was not taken)", "…", note) for note in warnings)
    texts = ({"text": note} for note in (summary.removesuffix("."), *unquoted))
    notes = [_with_message(note, "text", "print", "roster", "count") for note in texts]
    form = {name: value for name, value in dict(event.get("form", {})).items() if name != "roster"}
    return {
        **event,
        "notes": notes,
        "form": form,
        **{key: {} for key in ("reseated", "moves", "joined", "withdrawn")},
    }


def old_view_key(photo: str, page: int, number: int) -> str:
    """What the second release hashed for a refusal's id. Only the photo's digest can lead back to it."""
    return photo + (f", page {page}" if page else "") + (f", sheet {number}" if number else "")


def _is_current(data: Data) -> bool:
    return data.get("format") not in (None, 1)


def _list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def _place(words: str) -> dict[str, int]:
    """From ", page 2, sheet 1"."""
    found = dict(re.findall(r", (page|sheet) ([0-9]{1,9})", words))
    return {"page": int(found.get("page", 0)), "number": int(found.get("sheet", 0))}


def _with_message(data: Data, words_key: str, *groups: str) -> dict[str, Any]:
    if "message" not in data and (message := _recognise(str(data.get(words_key)), groups)):
        with suppress(ValueError):  # a number's style cannot take what was found in its place
            return {**data, **text_to_data(message, words_key)}
    return dict(data)


def _recognise(words: str, groups: tuple[str, ...], depth: int = 4) -> Message | None:
    """The message of those groups whose wording explains most of the sentence. Its parameters may be others."""
    if len(words) > MAX_SENTENCE_CHARACTERS or not depth:
        return None
    for wording, message in _wordings(groups):
        parts = list(Formatter().parse(wording))
        if not all(literal in words for literal, *_ in parts):
            continue
        pattern = "".join(
            re.escape(literal) + _FIELD_PATTERNS.get(name, "(.+)") for literal, name, _, _ in parts
        )
        if found := re.fullmatch(pattern, words, re.DOTALL):
            fields = ((name, style) for _, name, style, _ in parts if name)
            params = {
                name: _parameter(text, style, groups, depth - 1)
                for (name, style), text in zip(fields, found.groups(), strict=True)
            }
            if message.plural and "count" not in params:  # then it counts a list, or only "one or several"
                lengths = (len(value) for value in params.values() if isinstance(value, list))
                params["count"] = next(lengths, 1 if wording == message.singular else 2)
            return message(**params)
    return None


@cache
def _wordings(groups: tuple[str, ...]) -> list[tuple[str, Message]]:
    """Those with most words of their own come first."""
    current = [(wording, m) for m in CATALOG.values() for wording in (m.singular, m.plural) if wording]
    # A wording of nothing but placeholders would match anybody's words.
    worded = (pair for pair in (*_OLD_WORDINGS.items(), *current) if re.search("[a-z]", _literal(pair[0])))
    wanted = (pair for pair in worded if pair[1].code.partition(".")[0] in groups)
    return sorted(wanted, key=lambda pair: -len(_literal(pair[0])))


def _literal(wording: str) -> str:
    return "".join(literal for literal, *_ in Formatter().parse(wording))


def _parameter(text: str, style: str | None, groups: tuple[str, ...], depth: int) -> object:
    if style in ("list", "bullets"):
        items = text.split(", ") if style == "list" else text.split("\n- ")[1:]
        return [_parameter(item, None, groups, depth) for item in items]
    if re.fullmatch("0|[1-9][0-9]{0,8}", text):
        return int(text)
    return _MARKS.get(text, text) if style == "mark" else _recognise(text, groups, depth) or text

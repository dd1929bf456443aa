"""The words by which a roster's headings and titles are told from its names."""

import re


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile(words.replace(" ", "|").replace("_", " ?"))


_PLAYER = (
    "player participant entrant attendee competitor spieler(in)? teilnehmer joueur jugador giocatore speler"
)
_NAME = "name nom nombre nome naam navn namn nimi имя"
# The best heading comes first, for a roster that has several.
WHOLE_NAME = (
    _any_of(f"(({_PLAYER})s?_)(name|nom)s? full_name your_name what_is_your_name"),
    _any_of(f"({_NAME})[sn]? member_name display_name"),
    _any_of(f"({_PLAYER})s? игрок"),
    _any_of("nick(name)?s? handle pseudo who person people members?"),
    # A form's question, such as "Please enter your full name".
    re.compile(
        r"(?!.*\b(team|club|event|file|first|last|given|family) names?\b).*\bnames?\b.*|first and last name"
    ),
)
FIRST_NAME = _any_of("first(_name)? given(_name)? forename vorname prénom prenom voornaam")
LAST_NAME = _any_of("last(_name)? family(_name)? surname nachname achternaam apellidos? cognome фамилия")
BULLET = re.compile(r"(\d+\s*[.):-]|\d+\s|[-*•–✅✔✓☑]\ufe0f?)\s*")

_OTHER_HEADING = _any_of(
    "e_mail(_address)? phone mobile club team city town country paid notes? comments? rating age id no nr"
)
_TITLE = re.compile(
    r"[:?!]$|\b(roster|players|participants|entrants|attendees|tournament|championship|league|list|sign.?ups?"
    r"|cup|open|trophy|(club|games?) (night|day|evening)|steam ?rollers|\w*turnier|\w*liste|tournoi|torneo"
    r"|(19|20)\d\d)\b"
)
_SUBHEADING = re.compile(r"#+\s.*|.*:|(waiting list|reserves)")
_FOOTER = re.compile(r"(total|updated|printed|as of)\b.*|(sum|count)\b[\W\d]*|\d+ (players|entrants|people)")
_RULE = re.compile(r"[-=_*~:\s]+|```\w*")


def plain(heading: str) -> str:
    return " ".join(re.sub(r"\(.*\)|['’]s\b|[\W_]", " ", heading.casefold()).split())


def is_name_heading(cell: str) -> bool:
    return any(heading.fullmatch(plain(cell)) for heading in (*WHOLE_NAME, FIRST_NAME, LAST_NAME))


def is_other_heading(cell: str) -> bool:
    return bool(_OTHER_HEADING.fullmatch(plain(cell)))


def is_title(cell: str) -> bool:
    return bool(_TITLE.search(cell.casefold()))


def is_subheading(cell: str) -> bool:
    return bool(_SUBHEADING.fullmatch(cell.casefold()))


def is_rule(text: str) -> bool:
    """A line of dashes, or a Markdown fence."""
    return bool(_RULE.fullmatch(text))


def is_footer(cell: str) -> bool:
    return bool(_FOOTER.fullmatch(cell.casefold()))


def may_be_a_name(cell: str) -> bool:
    """Unlike a number, a date, a mail address or a yes."""
    is_answer = cell.casefold() in ("yes", "no", "y", "n", "x", "true", "false", "paid", "unpaid", "ja", "nein")
    return any(map(str.isalpha, cell)) and not (
        is_answer or re.search(r"\w@\w|://|^\d+[-/. :]\w+[-/. :]\d", cell)
    )

import pytest
from hypothesis import given
from hypothesis import strategies as st

from steamrollers import SteamrollersError
from steamrollers.events.roster import load_roster, parse_roster

NAMES = ("Ann Lee", "Zoë Müller", "José O'Neil")


@pytest.fixture
def load(tmp_path):
    def load(content):
        (tmp_path / "players.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_roster(tmp_path / "players.csv")

    return load


@pytest.mark.parametrize(
    "form",
    [
        "{0}\n{1}\n{2}",
        "\r\n  {0} \r\n\r\n{1}\r\n\r\n\r\n{2}\r\n",
        "{0}\n\n{1}\n{2}",
        "1. {0}\r2. {1}\r3) {2}",
        "- {0}\n- {1}\n- {2}",
        "```csv\nJméno,Paid\n{0},1\n{1},2\n{2},3\n```",
        "{0}, {1}, {2}",
        '"{0}"\n"{1}"\n"{2}"',
        "Name\n{0}\n{1}\n{2}",
        "Players\n=======\n{0}\n{1}\n{2}",
        "Club night, 12 March\n\n{0}\n{1}\n{2}",
        "{0},\n{1},\n{2},\n",
        "No;Player;Club\n1;{0};Leeds\n;;\n2;{1};York\n3;{2};Hull\n;Total: 3;",
        "Winter cup,,\n,,\nE-mail,Full name,Paid\na@example.org,{0},yes\n,{1},no\n,{2},",
        "Players\n\nTeam name\tName\nRed\t{0}\nBlue\t{1}\nGreen\t{2}",
        "sep=|\nName|Notes\n{0}|a, b\n{1}|c; d\n{2}|",
        'Name,Notes\n{0},"comes; late\nagain"\n{1}\n{2}',
        "1,{0},a@example.org,paid\n2,{1},z@example.org,paid\n3,{2},j@example.org,no",
        "| Name | Club |\n|---|---|\n| {0} | Leeds |\n| {1} | York |\n| {2} | Hull |",
        "Jméno;E-mail\n{0};a@example.org\n{1};z@example.org\n{2};j@example.org",
        "Timestamp,Please enter your full name\n10/1/2026 19:01,{0}\n10/1/2026 19:02,{1}\n10/1/2026 19:03,{2}",
        "Zeitstempel,Wie heißt du?\n01.10.2026 19:01,{0}\n01.10.2026 19:02,{1}\n01.10.2026 19:03,{2}",
        "At the Red Lion,\n\n{0},1\n{1},2\n{2},3\nTotal paid,10\nUpdated 3 Oct",
        "Friday at the pub\n1.{0}\n2 - {1}\nWaiting list:\n3. {2}\n4.",
        "Name:,Spring Cup\nDate:,3 Oct\nPlayer,Last (score)\n{0},21\n{1},22\n{2},23",
        'Name,Notes\n{0},"late\n{1},\n{2},',
        "Name\n{0}\nName\n{1}\n{2}",
        "Name,Player\n,{0}\n,{1}\n,{2}",
        "{0},Member\n{1},Member\n{2},Member",
        "Players: {0}, {1} and {2}",
        "✅ {0} <ann@example.org>\n✅ {1}\n✅ {2}",
        "First name,Last name\nAnn,Lee\nZoë,Müller\nJosé,O'Neil",
        "Name;Vorname\nLee;Ann\nMüller;Zoë\nO'Neil;José",
    ],
)
def test_a_roster_as_people_keep_it(load, form):
    assert load(form.format(*NAMES)).names == NAMES


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        *(
            (encoding, NAMES)
            for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "cp1252", "mac_roman", "cp850")
        ),
        ("cp1250", ("Łukasz Nowak", "Paweł", "Jiří")),
        ("cp1251", ("Иван", "Мария", "Пётр", "Ольга")),
        ("cp932", ("山田太郎", "鈴木花子", "佐藤一郎")),
    ],
)
def test_any_encoding_and_a_guess_is_said(load, encoding, names):
    roster = load("\r\n".join(names).encode(encoding))
    assert roster.names == names
    assert bool(roster.notes) != encoding.startswith("utf")


@pytest.mark.parametrize(
    "names",
    [
        ("Nick", "Ann", "Bob"),
        ("Ann", "Bob", "Nimi", "Cy"),
        ("Lee, Ann", "Smith, Bob", "Wu, Cy"),
        ("Ann Lee, Jr.", "Bob", "Cy"),
        ("Ann;=1+1", "Bob", "Cy"),
        ("Player 1", "Player 2", "Player 3"),
        ("50 Cent", "Bob", "Cy"),
        ("101", "102", "103"),
    ],
)
def test_names_that_look_like_something_else(load, names):
    assert load("\n".join(names)) == (names, ())


def test_what_is_not_taken_for_a_player_is_said(load):
    notes = load("Spring tournament\nName,Club\nAnn,Leeds\n,a@example.org\nBob,Hull").notes
    assert ["Line 1 of the roster, 'Spring tournament'" in str(notes[0]), "Line 4" in str(notes[1])] == [
        True,
        True,
    ]
    assert str(load("At the pub\n\nAnn\nBob").notes[0]).startswith("'At the pub' was taken for a player")


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("Ann\nBob\n ann ", "'Ann' is repeated, on lines 1 and 3"),
        ("Ann,Leeds\nBob,York", "unclear which column holds the names: 'Ann' or 'Leeds'"),
        ("Name,Name\nAnn,Lee\nBob,Wu", "unclear which column"),
        ("Name\nAnn", "only one name"),
        ("", "no names"),
        ("\n".join(f"Player {n}" for n in range(501)), "over the limit of 500"),
        (b"PK\x03\x04" + bytes(40), "save it as CSV"),
    ],
    ids=range(7),
)
def test_an_unclear_roster_is_refused(load, content, said):
    with pytest.raises(SteamrollersError, match=said) as raised:
        load(content)
    assert "players.csv" in str(raised.value)


@given(st.lists(st.sampled_from(["Name", "Ann", "Bob", "list", "paid", "1", ",", ";", "\n", '"', " ", "-"])))
def test_any_text_gives_names_or_a_message(pieces):
    try:
        names = parse_roster("".join(pieces)).names
    except SteamrollersError:
        return
    assert len(set(names)) == len(names) > 1
    assert all(names)

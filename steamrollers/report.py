"""The HTML report. It is written as it is made, so only one picture at a time is in memory."""

from base64 import b64encode
from collections.abc import Iterator, Sequence
from pathlib import Path

from steamrollers.files import write_file
from steamrollers.markup import environment
from steamrollers.results import Results


def report_html(results: Results, pictures: Sequence[Path | None]) -> Iterator[str]:
    numbers = {id(result): n for n, result in enumerate(results)}
    maps = list(
        dict.fromkeys(
            r.sheet.map for r, picture in zip(results, pictures, strict=True) if r.sheet and not picture
        )
    )
    return (
        environment()
        .get_template("report.html")
        .generate(
            results=results,
            pictures=pictures,
            maps=maps,
            number=lambda result: numbers[id(result)],
            embedded=lambda path: "data:image/jpeg;base64," + b64encode(path.read_bytes()).decode(),
        )
    )


def write_report(path: Path, results: Results, pictures: Sequence[Path | None]) -> None:
    write_file(path, report_html(results, pictures))

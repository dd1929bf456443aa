"""Its models would add 0.7 MB to the site, so a roster that is not Unicode is refused, with the remedy."""

from json import detect_encoding


def detect(content: bytes, **_options: object) -> dict[str, str]:
    return {"encoding": detect_encoding(content)}

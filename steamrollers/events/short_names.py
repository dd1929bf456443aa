"""Names cut down to what a printed code holds, and still told apart."""

from collections import Counter
from collections.abc import Sequence

from steamrollers.scorer.standings import name_key

_GAP = "..."  # plain ASCII keeps the code coarser than "…" would


def shortened(name: str, most_bytes: int) -> str:
    """Its middle goes, since names that begin alike differ at the end."""
    encoded = name.encode(errors="replace")
    if len(encoded) <= most_bytes:
        return encoded.decode()
    tail = (most_bytes - len(_GAP)) // 2
    head = most_bytes - len(_GAP) - tail
    return (
        encoded[:head].decode(errors="ignore").rstrip()
        + _GAP
        + encoded[-tail:].decode(errors="ignore").lstrip()
    )


def distinct_names(names: Sequence[str], most_bytes: int) -> tuple[str, ...]:
    """Those that are alike once cut get their numbers on the roster."""
    cut = [shortened(name, most_bytes) for name in names]
    uses = Counter(map(name_key, cut))
    distinct = []
    for number, (name, short) in enumerate(zip(names, cut, strict=True), 1):
        suffix = f" #{number}"
        is_ambiguous = uses[name_key(short)] > 1 and short != name
        distinct.append(shortened(name, most_bytes - len(suffix)) + suffix if is_ambiguous else short)
    return tuple(distinct)

"""How readings of hard pictures are judged. Any one may get a doubt, but none may be wrong in silence."""

from steamrollers.scorer.marks import differences
from steamrollers.scorer.ranges import total_range
from steamrollers.scorer.score import score

MOST_DOUBTS = 3  # on one sheet, or doubting everything would pass


def doubted_places(read):
    return {place for doubt in read.doubts for place in doubt.places}


def assert_not_silently_wrong(read, drawn, name=""):
    assert set(differences(drawn, read)) <= doubted_places(read), name
    lowest, highest = total_range(read)
    assert lowest <= score(drawn).total <= highest or not all(doubt.is_bounded for doubt in read.doubts), name


def assert_mostly_sure(readings, most_doubted, most_wrong):
    """`readings` has each picture's name, and its sheet as read and as drawn."""
    for name, (read, drawn) in readings.items():
        assert_not_silently_wrong(read, drawn, name)
        assert len(read.doubts) <= MOST_DOUBTS, name
    doubted = [name for name, (read, _) in readings.items() if read.doubts]
    wrong = [name for name, (read, drawn) in readings.items() if list(differences(drawn, read))]
    assert len(doubted) <= most_doubted, doubted
    assert len(wrong) <= most_wrong, wrong

from castlink.appearances import presences
from castlink.dialogue import Line
from castlink.result import NamedMention, NamedTrack, Result


def track(name, start, end, stranger=None):
    return NamedTrack(f"{name} {start}", name, 1.0, [start, end], [(0, 0, 1, 1)] * 2, stranger)


def test_overlaps_count_once_and_the_cast_comes_before_strangers():
    result = Result(
        tracks=(track(None, 0, 50, "Unknown 1"), track("Ben", 0, 4), track("Ada", 0, 3), track("Ada", 2, 5)),
        lines=(Line(0, 2, "One.", "Ben"), Line(1, 3, "Two.", "Ben"), Line(5, 6, "Three.")),
        mentions=(NamedMention((0, 3), "She", "pronoun", "Eve", 1.0),),
    )
    assert [(one.label, one.screen_time, one.speaking_time) for one in presences(result)] == [
        ("Ada", 5, 0),
        ("Ben", 4, 3),
        ("Eve", 0, 0),
        ("Unknown 1", 50, 0),
        ("Unknown", 0, 1),
    ]

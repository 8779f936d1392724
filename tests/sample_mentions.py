"""Scripts from a few lines: "# " opens a heading, "ADA: " a speech, and any other line is a description."""

import re

from castlink.cast import Cast, Person
from castlink.script import Element, Script

CAST = (Person("Ada", (), "female"), Person("Ben", (), "male"), Person("Carl", (), "male"))


def script_of(text, people=CAST):
    cast, elements, scene, begin = Cast(tuple(people)), [], 0, 0
    for number, line in enumerate(text.split("\n"), 1):
        speakers = ()
        if speech := re.fullmatch(r"([A-Z ]+): (\(.*\))?(.*)", line):
            speakers = (cast.find(speech[1]).name,)
            parts = [("speaker", speech.span(1)), ("parenthetical", speech.span(2)), ("speech", speech.span(3))]
        elif line.startswith("# "):
            scene += 1
            parts = [("heading", (2, len(line)))]
        else:
            parts = [("description", (0, len(line)))]
        for kind, (first, last) in parts:
            if first < last:
                span = (begin + first, begin + last)
                elements.append(Element(kind, (number, number), span, line[first:last], scene, speakers))
        begin += len(line) + 1
    return Script(text, tuple(elements), cast, "screenplay")

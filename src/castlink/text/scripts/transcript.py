"""Fan transcripts and stage plays, where a speech follows its speaker's name on the same line."""

import re

from castlink.text.scripts.lines import Line, Piece

LABEL = re.compile(r"([A-Z][\w.'’/&,# -]{0,40}?(?:\s*\([^)]*\))?)\s*:\s*(?=\S)")
SCENE = re.compile(r"(?i)\W*(?:scene\b|act [ivx\d]|teaser|time shift)")
CUT = re.compile(r"(?i)(?:^|\. )\W*(?:cut (?:back )?to|fade (?:in|to))")
ASIDE = re.compile(r"[(\[][^)\]]*[)\]]?\.?")


def cut_transcript(lines: list[Line]) -> list[Piece]:
    pieces = []
    for line in lines:
        label = LABEL.match(line.text)
        if SCENE.match(line.text):
            pieces.append(Piece("heading", line.begin, line.end, True))
        elif not label or len(label[1].split("(")[0].split()) > 4 or CUT.match(line.text):
            pieces.append(Piece("description", line.begin, line.end, bool(CUT.search(line.text))))
        else:
            pieces.append(Piece("speaker", line.begin, line.begin + label.end(1)))
            at = label.end()
            for aside in ASIDE.finditer(line.text, at):
                pieces.append(Piece("speech", line.begin + at, line.begin + aside.start()))
                pieces.append(Piece("parenthetical", line.begin + aside.start(), line.begin + aside.end()))
                at = aside.end()
            pieces.append(Piece("speech", line.begin + at, line.end))
    return pieces

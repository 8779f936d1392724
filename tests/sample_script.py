"""One short invented script, and writers that save it in each format."""

import io
import textwrap
import zipfile
from html import escape

PARTS = [
    ("transition", "FADE IN:"),
    ("heading", "INT. LIGHTHOUSE - NIGHT"),
    ("description", "Rain beats on the glass. MIRA HOLT, 40, winds the clockwork of the lamp with both of her hands."),
    ("speaker", "MIRA"),
    ("speech", "The ferry should have passed the point an hour ago, and I have not seen a single light."),
    ("speaker", "OSCAR"),
    ("parenthetical", "(shaking out his coat)"),
    ("speech", "You worry too much. Is there any tea?"),
    ("description", "Oscar drops onto the bench. He pulls off his boots and sets them beside the stove to dry."),
    ("speaker", "MIRA"),
    ("speech", "In the tin."),
    ("transition", "CUT TO:"),
    ("heading", "EXT. HARBOUR WALL - DAWN"),
    ("description", "The storm has passed. A red buoy knocks against the steps."),
    ("speaker", "OSCAR (V.O.)"),
    ("speech", "We found the first crate at six, and I knew then that she had been right all along."),
    ("speaker", "MIRA"),
    ("speech", "Help me lift it. Careful!"),
    ("description", "They haul the crate up the steps."),
]
SPEECHES = [
    ("Mira", PARTS[4][1]),
    ("Oscar", PARTS[7][1]),
    ("Mira", PARTS[10][1]),
    ("Oscar", PARTS[15][1]),
    ("Mira", PARTS[17][1]),
]
MARGINS = {"transition": 45, "heading": 0, "description": 0, "speaker": 22, "speech": 10, "parenthetical": 16}
STYLES = {
    "transition": "Transition",
    "heading": "Scene Heading",
    "description": "Action",
    "speaker": "Character",
    "speech": "Dialogue",
    "parenthetical": "Parenthetical",
}
WORD_NAMESPACE = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def speeches(script):
    """Each turn's speakers and words."""
    turns = []
    for element in script.elements:
        if element.type == "speaker":
            turns.append(["+".join(element.speakers), ""])
        elif element.type == "speech":
            turns[-1][1] = f"{turns[-1][1]} {element.text}".strip()
    return [tuple(turn) for turn in turns]


def typed(parts=PARTS, indented=True, wrapped=True, spaced=True):
    rows = []
    for kind, text in parts:
        if spaced and kind not in ("speech", "parenthetical"):
            rows.append("")
        width = 35 if kind == "speech" else 60
        rows += [" " * MARGINS[kind] * indented + row for row in (textwrap.wrap(text, width) if wrapped else [text])]
    return "\n".join(rows) + "\n"


def final_draft(parts=PARTS):
    body = "".join(f'<Paragraph Type="{STYLES[kind]}"><Text>{escape(text)}</Text></Paragraph>' for kind, text in parts)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<FinalDraft Version="3"><Content>{body}</Content></FinalDraft>'


def word_paragraph(text, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr><w:r><w:t>{escape(text)}</w:t></w:r></w:p>"


def word(body):
    styles = "".join(
        f'<w:style w:styleId="s{kind}"><w:name w:val="{name}"/></w:style>' for kind, name in STYLES.items()
    )
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", f"<w:document {WORD_NAMESPACE}><w:body>{body}</w:body></w:document>")
        archive.writestr("word/styles.xml", f"<w:styles {WORD_NAMESPACE}>{styles}</w:styles>")
    return buffer.getvalue()


def rtf(parts=PARTS):
    body = "".join(rf"\pard\li{144 * MARGINS[kind]} {text}\par" + "\n" for kind, text in parts)
    return r"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0 Courier;}}{\header Draft\par}" + body + "}"


def pdf(pages, font="Courier", sideways=False, extra=""):
    """A PDF of typewritten pages, drawn from the bottom line up so that only the positions give the order."""
    objects = ["<</Type/Catalog/Pages 2 0 R>>", "", f"<</Type/Font/Subtype/Type1/BaseFont/{font}>>"]
    for page in pages:
        stream = "0 1 -1 0 792 0 cm\n" if sideways else ""
        for row, line in reversed(list(enumerate(page.split("\n")))):
            words = line.strip().replace("(", r"\(").replace(")", r"\)")
            stream += (
                f"BT /F 12 Tf {108 + 7.2 * (len(line) - len(line.lstrip()))} {740 - 12 * row} Td ({words}) Tj ET\n"
            )
        objects.append(f"<</Length {len(stream + extra)}>>stream\n{stream + extra}\nendstream")
        resources = "/Resources<</Font<</F 3 0 R>>>>"
        objects.append(f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 792 792]{resources}/Contents {len(objects)} 0 R>>")
    kids = " ".join(f"{5 + 2 * index} 0 R" for index in range(len(pages)))
    objects[1] = f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"
    body = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode("latin-1")

"""Scripts, subtitles, cast lists and tracks.

The usual size is one feature film: 7,200 lines of script or 200 pages of PDF, 1,460 cues, 100 people and an
episode's tracks. Ten times that is ten copies in a row.
"""

import gzip
import json
import logging
from functools import partial
from html import escape

import pysubs2

from benchmarks import DATA
from castlink import read_script, read_subtitles
from castlink.files import read_text
from castlink.pipeline.tracks_file import read_tracks
from castlink.text.cast import read_cast
from castlink.text.timing import time_script
from tests import sample_script

FILM = DATA / "films" / "chinatown"
LINES_A_PAGE = 55
PAGES = 200  # of the usual PDF
FILM_SECONDS = 8000


def jobs(size, folder):
    logging.disable(logging.WARNING)
    paths = {}
    for kind, suffix, content in (*scripts(size), *subtitles(size), *lists(size)):
        paths[kind] = path = folder / f"{len(paths)}{suffix}"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        reader = {"script": read_script, "subtitles": read_subtitles, "cast": read_cast, "tracks": read_tracks}
        yield f"read_{kind}", partial(reader[kind.partition(",")[0]], path)
    yield (
        "time_script",
        partial(time_script, read_script(paths["script, text"]), read_subtitles(paths["subtitles, SRT"])),
    )
    yield "castlink script, text", ["script", paths["script, text"]]
    yield "castlink script, PDF", ["script", paths["script, PDF"]]
    yield "castlink script --json, text", ["script", paths["script, text"], "--json"]


def resized(items, size):
    return (items * 20)[: round(len(items) * size)]


def scripts(size):
    lines = read_text(FILM / "script.txt", 10**7).splitlines()
    yield "script, text", ".txt", "\n".join(resized(lines, size))
    rows = [line.encode("ascii", "ignore").decode().replace("\\", "") for line in resized(lines, 2)]
    rows = resized(rows[: PAGES * LINES_A_PAGE], size)
    pages = ["\n".join(rows[at : at + LINES_A_PAGE]) for at in range(0, len(rows), LINES_A_PAGE)]
    yield "script, PDF", ".pdf", sample_script.pdf(pages)
    yield "script, web page", ".html", f"<html><pre>{escape(chr(10).join(resized(lines, size)))}</pre></html>"
    elements = read_script(FILM / "script.txt").elements
    parts = resized([(element.type, element.text) for element in elements if element.type != "other"], size)
    yield "script, Fountain", ".fountain", sample_script.typed(parts, indented=False, wrapped=False)
    yield "script, Final Draft", ".fdx", sample_script.final_draft(parts)
    body = "".join(sample_script.word_paragraph(text, f'<w:pStyle w:val="s{kind}"/>') for kind, text in parts)
    yield "script, Word", ".docx", sample_script.word(body)
    yield "script, RTF", ".rtf", sample_script.rtf(parts)
    patterns = {"speaker": "\n{}:", "speech": " {}", "parenthetical": " {}"}
    yield "script, transcript", ".txt", "".join(patterns.get(kind, "\n[{}]").format(text) for kind, text in parts)
    turns = resized([(e.speaker, e.text.replace('"', "")) for e in elements if e.type == "speech" and e.speaker], size)
    yield "script, CSV", ".csv", "speaker,line\n" + "".join(f'{name},"{text}"\n' for name, text in turns)


def subtitles(size):
    once = read_subtitles(FILM / "subtitles.srt")
    cues = [
        (cue.start + shift, cue.end + shift, cue.text)
        for shift in range(0, 10 * FILM_SECONDS, FILM_SECONDS)
        for cue in once
    ]
    cues = cues[: round(len(once) * size)]
    file = pysubs2.SSAFile()
    file.extend(pysubs2.SSAEvent(int(1000 * a), int(1000 * b), text.replace("\n", r"\N")) for a, b, text in cues)
    yield "subtitles, SRT", ".srt", file.to_string("srt")
    yield "subtitles, WebVTT", ".vtt", file.to_string("vtt")
    yield "subtitles, TTML", ".ttml", file.to_string("ttml")
    yield "subtitles, MicroDVD", ".sub", file.to_string("microdvd", fps=25)
    yield "subtitles, MPL2", ".txt", file.to_string("mpl2")
    rows = (
        f"Dialogue: 0,{clock(a)},{clock(b)},Default,,0,0,0,,{event.text}\n"
        for (a, b, _), event in zip(cues, file, strict=True)
    )
    yield "subtitles, ASS", ".ass", "[Events]\n" + "".join(rows)
    yield "subtitles, SBV", ".sbv", "".join(f"{clock(a)},{clock(b)}\n{text}\n\n" for a, b, text in cues)
    syncs = (f"<SYNC Start={a * 1000:.0f}><P>{text}\n<SYNC Start={b * 1000:.0f}><P>&nbsp;\n" for a, b, text in cues)
    yield "subtitles, SAMI", ".smi", "<SAMI><BODY>\n" + "".join(syncs)
    segments = [{"start": start, "end": end, "text": text} for start, end, text in cues]
    yield "subtitles, Whisper", ".json", json.dumps({"segments": segments})
    rows = (f"{clock(a).replace('.', ':')[:9]}00\t9420 9470 {caption(text)} 942f\n\n" for a, _, text in cues)
    yield "subtitles, SCC", ".scc", "Scenarist_SCC V1.0\n\n" + "".join(rows)


def clock(seconds):
    return f"{seconds // 3600:02.0f}:{seconds // 60 % 60:02.0f}:{seconds % 60:05.2f}"


def caption(text):
    return " ".join(text.split()).encode("ascii", "ignore")[:30].ljust(30).hex(" ", 2)


def lists(size):
    people = (f"Person {number},Alias {number},female\n" for number in range(round(100 * size)))
    yield "cast", ".csv", "name,aliases,gender\n" + "".join(people)
    with gzip.open(DATA / "episodes" / "buffy-s05e01" / "tracks.jsonl.gz") as file:
        tracks = resized(list(map(json.loads, file)), size)
    yield "tracks", ".jsonl", "".join(json.dumps(track | {"id": number}) + "\n" for number, track in enumerate(tracks))

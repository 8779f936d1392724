import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from castlink import InputError, read_subtitles
from castlink.dialogue import Cue

SRT = "1\n00:00:01,000 --> 00:00:02,400\n<i>Is the kettle on?</i>\n\n"
SRT += "2\n00:01:04,000 --> 00:01:06,000\n- Soon.\n- Tea & cake!\n"
CUES = [Cue(1.0, 2.4, "Is the kettle on?"), Cue(64.0, 66.0, "- Soon.\n- Tea & cake!")]
EVENTS = "[Script Info]\n\n[Events]\nFormat: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text\n"
TT = '<tt xmlns="http://www.w3.org/ns/ttml" xmlns:ttp="http://www.w3.org/ns/ttml#parameter"'
SAME_CUES = {
    "srt": SRT,
    "srt, hand-edited": "00:00:01.000 - > 00:00:02.4 X1:2 X2:9\n {\\an8}Is the kettle on?\n7\n0:01:04 --> 0:01:06\n"
    "- Soon.\n\n- Tea & cake!\n\n\n",
    "vtt": "WEBVTT\nKind: captions\n\nSTYLE\n::cue { color: red }\n\nfirst\n00:01.000 --> 00:02.400 line:0\n"
    "Is the <00:02.000><c.loud>kettle</c> on?\n\nNOTE not speech\n\nlast one\n01:04.000 --> 01:06.000\n"
    "- Soon.\n- Tea &amp; cake!",
    "sbv": "0:00:01.000,0:00:02.400\nIs the kettle on?\n\n0:01:04.000,0:01:06.000\n- Soon.\n- Tea & cake!",
    "subviewer": "[INFORMATION]\n[TITLE]Tea\n[END INFORMATION]\n00:00:01.00,00:00:02.40\nIs the kettle on?\n\n"
    "00:01:04.00,00:01:06.00\n- Soon.[br]- Tea & cake!",
    "ass": EVENTS + "Dialogue: 0,0:01:04.00,0:01:06.00,Default,NTP,0,0,0,,- Soon.\\N- Tea & cake!{a comment}\n"
    "Comment: 0,0:00:00.00,0:00:09.00,Default,,0,0,0,,not shown\n"
    "Dialogue: 0,0:00:00.00,0:00:09.00,Default,,0,0,0,,{\\p1}m 0 0 l 9 9\n"
    "Dialogue: 0,0:00:01.00,0:00:02.40,Default,,0,0,0,,{\\i1}Is the kettle on?",
    "microdvd": "{1}{1}25\n{25}{60}{y:i}Is the kettle on?\n{1600}{1650}- Soon.|- Tea & cake!",
    "mpl2": "[10][24]/Is the kettle on?\n[640][660]- Soon.|- Tea & cake!",
    "sami": "<sami><body><Sync Start=1000><P Class=EN>Is the\nkettle on?<sync start='2400'><p>&nbsp;\n"
    "<SYNC Start=64000><P Class=EN>- Soon.<BR>- Tea &amp; cake!<SYNC Start=66000><P Class=EN>&nbsp</body></sami>",
    "ttml": f'{TT} ttp:frameRate="25" ttp:tickRate="1000"><body><div><p begin="1000t" end="00:00:02:10">Is the\n'
    '<span>kettle</span> on?</p></div><div begin="1m"><p begin="4s" dur="50f">- Soon.<br/>- Tea &amp; cake!</p>'
    "</div></body></tt>",
    "whisper": json.dumps({"segments": [{"start": c.start, "end": c.end, "text": f" {c.text}"} for c in CUES]}),
    "whisper chunks": json.dumps({"chunks": [{"timestamp": [c.start, c.end], "text": c.text} for c in CUES]}),
}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("subtitles") / "file.txt"

    def read(content, **choices):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_subtitles(path, **choices)

    return read


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8", "\n"), ("utf-16", "\r\n"), ("utf-8-sig", "\r")])
@pytest.mark.parametrize("form", SAME_CUES)
def test_every_format_is_known_by_its_content(read, caplog, form, encoding, line_end):
    assert read(SAME_CUES[form].replace("\n", line_end).encode(encoding)) == CUES
    assert not caplog.messages


@pytest.mark.parametrize("hour", ["01", "10"])
@pytest.mark.parametrize("mark", [":", ";"])
def test_scc_of_a_broadcast_master_counts_from_its_first_hour(read, hour, mark):
    rows = [f"{hour}:00:01{mark}00\t9420 9470 54e5 61a1 942f", f"{hour}:00:03{mark}00\t942c"]
    (cue,) = read("\n\n".join(["Scenarist_SCC V1.0", *rows]))
    assert (cue.start, cue.end) == pytest.approx((1.15, 3), abs=0.1)


def test_scc_is_decoded(read):
    (cue,) = read("Scenarist_SCC V1.0\n\n00:00:01:00\t9420 9470 54e5 61a1 942f\n\n00:00:03:00  942c\n")
    assert (cue.text, round(cue.start), round(cue.end)) == ("Tea!", 1, 3)


@pytest.mark.parametrize("text", ["10:30, 11:00", "9:00 -> 10:00", "1984", "x < y > z", "R&D &copy", "{so}", "<sighs>"])
def test_text_that_looks_like_markup_stays(read, text):
    assert read(SRT.replace("<i>Is the kettle on?</i>", text))[0].text == text


@pytest.mark.parametrize(
    "content",
    [
        "WEBVTT\n\n00:01.000 --> 00:02.000\n<v.loud Zoë Park>Tea?",
        EVENTS + "Dialogue: 0,0:00:01.00,0:00:02.00,Default,Zoë Park,0,0,0,,Tea?",
        '{"segments": [{"start": 1, "end": 2, "text": "Tea?", "speaker": "Zoë Park"}]}',
        f'{TT} xmlns:m="http://www.w3.org/ns/ttml#metadata"><head><m:agent xml:id="z"><m:name>Zoë Park</m:name>'
        '</m:agent></head><body><div><p begin="1s" end="2s" m:agent="z">Tea?</p></div></body></tt>',
        "<SAMI><SYNC Start=1000><P ID=Source>Zoë Park<P>Tea?<SYNC Start=2000><P>&nbsp;",
    ],
)
def test_markup_names_the_speaker(read, content):
    assert read(content) == [Cue(1.0, 2.0, "Tea?", "Zoë Park")]


def test_two_voices_in_a_cue_stay_as_labels(read):
    assert read("WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ada>Tea?</v> <v Ben>No.")[0].text == "ADA: Tea?\nBEN: No."


def test_frames_are_counted_at_the_stated_rate_then_the_videos(read, caplog):
    assert read("{1}{1}25\n{50}{}Tea?", frame_rate=50) == [Cue(2.0, 5.0, "Tea?")]
    assert read("{50}{100}Tea?", frame_rate=50) == [Cue(1.0, 2.0, "Tea?")]
    assert not caplog.messages
    assert read("{24}{48}Tea?") == [Cue(1.001, 2.002, "Tea?")]
    assert "23.976" in caplog.text


def test_one_language_is_chosen(read):
    sami = (
        "<SAMI><STYLE>.FRCC {lang: fr-FR} .ENCC {Name: English; lang: en-US}</STYLE>"
        "<SYNC Start=1000><P Class=FRCC>Du lait ?<P Class=ENCC>Milk?<SYNC Start=2000>&nbsp;"
    )
    assert read(sami) == [Cue(1.0, 2.0, "Du lait ?")]
    assert read(sami, language="eng") == [Cue(1.0, 2.0, "Milk?")]
    with pytest.raises(InputError, match="fr-FR, en-US"):
        read(sami, language="de")


def as_vtt(texts):
    return "WEBVTT\n\n" + "".join(f"00:{at:02}.000 --> 00:{at + 1:02}.000\n{text}\n\n" for at, text in enumerate(texts))


def test_rolling_rows_are_kept_once(read):
    cues = read(as_vtt([" \nput the", "put the\nkettle on", "kettle on\nand", "kettle on\nand sit", "and sit\n "]))
    assert [(cue.start, cue.end, cue.text) for cue in cues] == [
        (0, 1, "put the"), (1, 2, "kettle on"), (2, 3, "and"), (3, 5, "sit")
    ]  # fmt: skip


def test_a_line_said_twice_is_not_a_rolling_repeat(read):
    texts = ["No.", "No.", "No.\nNot now.", "Later?", "Later."]
    assert [cue.text for cue in read(as_vtt(texts))] == texts


@pytest.mark.parametrize(
    ("form", "old", "new", "line"),
    [
        ("srt", "00:00:01,000", "00:0?:01,000", 2),
        ("srt", "00:00:01,000 --> 00:00:02,400\n", "", 2),
        ("srt", "00:01:04,000 --> 00:01:06,000", "soon --> later", 6),
        ("srt", " --> 00:01:06,000", "", 6),
        ("vtt", "last one\n01:04.000 --> 01:06.000", "01:04.000 -->", 13),
        ("sbv", "0:01:04.000,0:01:06.000", "0:01:04.000,0:01", 4),
        ("ass", "0:01:04.00", "never", 5),
        ("microdvd", "{1600}", "{16oo}", 3),
        ("mpl2", "[640]", "[640", 2),
        ("sami", "64000", "64ooo", 3),
        ("ttml", 'begin="4s"', 'begin="soon"', 2),
        ("whisper", '{"start": 64.0', '\n{"start": null', 2),
    ],
)
def test_a_damaged_cue_is_reported_with_its_line(read, caplog, form, old, new, line):
    (cue,) = read(SAME_CUES[form].replace(old, new))
    assert cue in CUES
    (message,) = caplog.messages
    assert f"line {line}: a cue is left out" in message


def test_a_cue_that_ends_before_it_starts_is_kept_and_reported(read, caplog):
    assert read(SRT.replace("00:01:06", "00:00:06"))[1] == Cue(64.0, 67.0, CUES[1].text)
    assert "line 6" in caplog.text


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"PG\x00\x01\x02\x03\x00\x00\x00\x00\x16\x00\x13", "pictures"),
        (b"\x00\x00\x01\xba\x44\x00", "pictures"),
        ("# VobSub index file, v7\ntimestamp: 00:00:01:000, filepos: 0", "pictures"),
        (f'{TT}><body><div begin="1s" end="2s" backgroundImage="1.png"/></body></tt>', "pictures"),
        (b"PK\x03\x04\x00\x00", "archive"),
        ("<!DOCTYPE html><html><h1>Not found</h1></html>", "web page"),
        ("A shopping list.\nTea at 4:00.", "no timed cues"),
        ("WEBVTT\n", "no cue with text"),
        ('{"name": "tea"}', "not from Whisper"),
        ('{"segments": [\n{"start": 1,', "line 2: its JSON is broken"),
        ('{"segments": ' + "[" * 100_000, "nested too deeply"),
        (SRT + "\n" * 1_000_001, "limit of 1,000,000 lines"),
        ("[1][2]Tea\n" + "junk\n" * 3000, "line 2: more than 2,000 cues are damaged"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_cannot_be_used_is_refused_with_the_cause(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_entities_are_not_fetched(read, tmp_path):
    (secret := tmp_path / "secret.txt").write_text("hidden")
    doctype = f'<!DOCTYPE tt [<!ENTITY x SYSTEM "{secret.as_uri()}">]>'
    assert read(f'{doctype}{TT}><body><p begin="1s" end="2s">Tea&x;</p></body></tt>') == [Cue(1.0, 2.0, "Tea")]


row = st.lists(st.text(st.characters(categories=["L"]), min_size=1, max_size=6), min_size=1, max_size=4).map(" ".join)


@given(
    st.lists(
        st.tuples(st.integers(600, 10**6), st.integers(0, 9000), st.lists(row, min_size=1, max_size=3)), min_size=1
    )
)
def test_written_cues_are_read_back(read, parts):
    def clock(ms):
        return f"{ms // 3600000:02}:{ms // 60000 % 60:02}:{ms // 1000 % 60:02},{ms % 1000:03}"

    blocks, cues, end = [], [], 0
    for number, (pause, duration, rows) in enumerate(parts, 1):
        start, end = end + pause, end + pause + duration
        cues.append(Cue(start / 1000, end / 1000, "\n".join(rows)))
        blocks.append(f"{number}\n{clock(start)} --> {clock(end)}\n{cues[-1].text}\n")
    assert read("\n".join(blocks).encode("utf-8-sig")) == cues


@pytest.mark.parametrize("form", ["srt", "vtt", "ass", "microdvd", "sami", "ttml", "whisper", "scc"])
@given(
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 9), st.text('0159:,.-<>{}[]"/\\&\n aé', max_size=3)), max_size=4)
)
def test_any_damage_gives_sound_cues_or_an_input_error(read, form, edits):
    content = SAME_CUES.get(
        form, "Scenarist_SCC V1.0\n00:00:01:00\t9425 94ad 9470 54e5 61a1\n00:00:03:00\t94ad c1c1 942c"
    )
    for share, length, text in edits:
        place = int(share * len(content))
        content = content[:place] + text + content[place + length :]
    try:
        cues = read(content)
    except InputError:
        return
    assert cues and all(0 <= cue.start <= cue.end and cue.text.strip() for cue in cues)


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("broken-arrows.srt", 788), ("cp1251-russian.srt", 733), ("dots.srt", 985), ("mpl2-misnamed.srt", 999),
        ("microdvd-fps.sub", 420), ("subviewer.sub", 336), ("placeholder-actor.ssa", 849), ("ticks.ttml", 813),
        ("old-dfxp.ttml", 1109), ("nova-sdh.sami", 1847), ("netflix.vtt", 865), ("youtube-rolling.vtt", 402),
        ("roll-up.scc", 16), ("whisper.json", 10),
    ],
)  # fmt: skip
def test_real_files_lose_no_cue(data, caplog, name, count):
    assert len(read_subtitles(data / "subtitles" / "forms" / name)) == count
    assert not caplog.messages

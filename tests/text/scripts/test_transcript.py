import textwrap
import unicodedata

import pytest
from sample_script import pdf, speeches

TURNS = [
    ("Mira", "The ferry should have passed the point an hour ago, and I have not seen a single light."),
    ("Oscar", "You worry too much. Is there any tea?"),
    ("Mira", "In the tin."),
    ("Oscar", "It is empty, as it was last week: nobody ever buys any. Look for yourself."),
    ("Mira", "Then drink water."),
    ("Oscar", "I will."),
]


def written(pattern, joint="\n", case=str, width=None, hanging=""):
    rows = [pattern.format(case(name), words) for name, words in TURNS]
    return joint.join(textwrap.fill(row, width, subsequent_indent=hanging) if width else row for row in rows)


STYLES = {
    "colon.txt": written("{}: {}"),
    "capitals.txt": written("{}: {}", "\n\n", str.upper),
    "lower-case.txt": written("{}: {}", case=str.lower),
    "french.txt": written("{} : {}"),
    "tight.txt": written("{}:{}"),
    "wrapped.txt": written("{}: {}", width=50),
    "hanging.txt": written("{}: {}", width=50, hanging="      "),
    "wrapped-spaced.txt": written("{}: {}", "\n\n", width=40),
    "name-above.txt": written("{}:\n{}", "\n\n"),
    "name-far-above.txt": written("{}:\n\n{}", "\n\n", str.upper),
    "play.txt": written("{}.  {}", "\n\n", width=60),
    "verse-play.txt": written("{}.\n{}", "\n\n", str.upper),
    "italic-play.txt": written("_{}._ {}", "\n\n"),
    "dash.txt": written("{} - {}"),
    "tab.txt": written("{}\t{}"),
    "brackets.txt": written("[{}] {}"),
    "no-mark.txt": written("{} {}", case=str.upper),
    "clock.txt": written("[00:01:02] {}: {}"),
    "tight-dash.txt": written("{}- {}"),
    "stop-and-dash.txt": written("{}.—{}", "\n\n", str.upper),
    "semicolon.txt": written("{}; {}"),
    "chevrons.txt": written(">> {}: {}"),
    "bullets.txt": written("- {}: {}"),
    "aligned.txt": written("{:12}: {}"),
    "correspondent.txt": written("{}, Harbour correspondent: {}"),
    "starred-aside.txt": written("{}: *sighs* {}"),
    "spaced-letters.txt": written("{}. {}", "\n\n", " ".join),
    "right-to-left-mark.txt": written("\u200f{}: {}"),
    "clock-after.txt": written("{}  01:02\n{}", "\n\n"),
    "time-codes.txt": written("10:00:01:12\t{}\t{}", case=str.upper),
    "numbered.txt": "".join(f"{number} {name}: {words}\n" for number, (name, words) in enumerate(TURNS)),
    "wiki-source.txt": written(":'''[[People|{}]]''': {}"),
    "forum-source.txt": written("[b]{}:[/b] {}"),
    "sheet.csv": "Episode 1\nLine text;Character\n" + written('"{1}";{0}'),
    "table.md": "| Speaker | Line |\n|---|---|\n" + written("| {} | {} |"),
    "bold-alone.html": written("<p><b>{}</b> {}</p>"),
    "spans.html": written("<div><span class=speaker>{}</span><span>{}</span></div>"),
    "bold.md": written("**{}:** {}", "\n\n"),
    "list.md": written("- **{}**: {}"),
    "paragraphs.html": written("<p><b>{}:</b>\n {}</p>"),
    "breaks.html": "<div>" + written("<strong>{}</strong>: {}<br>") + "</div>",
    "wiki.html": "<dl>" + written('<dd><a href="/w"><b>{}</b></a>: {}</dd>') + "</dl>",
    "table.html": "<table>" + written("<tr><th>{}</th><td>{}</td></tr>") + "</table>",
    "table-colon.html": "<table>" + written("<tr><td>{}:</td><td>{}</td></tr>") + "</table>",
    "definitions.html": "<dl>" + written("<dt>{}</dt><dd>{}</dd>") + "</dl>",
    "quotes.html": "<body>" + written("<b>{}</b><blockquote>{}<br></blockquote>", case=str.upper),
}


def typed_texts(script):
    return [(element.type, element.text) for element in script.elements]


@pytest.mark.parametrize("name", STYLES)
def test_ways_of_marking_speakers(read, name):
    assert speeches(read(STYLES[name], name)) == TURNS


def test_a_line_is_cut_into_speaker_directions_and_words(read):
    script = read("ANA (to Ben): (smiles) Hello. (sits (at last)). Well?\nBEN: Hi.\n")
    assert typed_texts(script)[:6] == [
        ("speaker", "ANA"),
        ("parenthetical", "(to Ben)"),
        ("parenthetical", "(smiles)"),
        ("speech", "Hello."),
        ("parenthetical", "(sits (at last))"),
        ("speech", "Well?"),
    ]
    assert all(script.text[slice(*element.span)] == element.text for element in script.elements)


@pytest.mark.parametrize(
    "change",
    [
        "[Scene: The quay, Mira waits.]",
        "Scene: The quay.",
        "Cut to the quay, where Mira waits.",
        "They leave. Cut to:",
        "(Time lapse.)",
        "Later that night, on the quay.",
        "Act II",
        "INT. SHED - DAY",
        "Opening Credits",
        "* * *",
        "Act 2, Scene 1",
        "ESCENA PRIMERA",
        "2. Szene",
        "Явление второе",
        "S#2. 부두 (밤)",
        "第二场",
        "1-2 码头 夜 外",
        "○港（夜）",
        "المشهد 2",
        "2 - QUAI - EXT/NUIT",
        "Written by A. Writer\n[Scene: The quay.]",
        "Story: A. WriterScene: The quay.",
    ],
)
def test_scene_changes(read, change):
    script = read(written("{}: {}") + f"\n{change}\n" + written("{}: {}"))
    assert [element.scene for element in script.elements if element.type == "speaker"] == [0] * 6 + [1] * 6
    assert speeches(script) == TURNS * 2


@pytest.mark.parametrize(
    "description",
    ["Oscar opens the tin.", "(Oscar opens the tin.)", "The label reads: tea.", "Cut to close-up of the tin."],
)
def test_descriptions_between_speeches(read, description):
    script = read(written("{}: {}") + f"\n{description}\n" + written("{}: {}"))
    assert ("description", description) in typed_texts(script)
    assert script.elements[-1].scene == 0


def test_places_in_square_brackets(read):
    script = read("[Lamp room]\n(Mira waits.)\n" + written("{}: {}") + "\n[Quay]\nMira [OC]: Here!\n")
    assert [text for kind, text in typed_texts(script) if kind == "heading"] == ["[Lamp room]", "[Quay]"]
    assert script.elements[-1].off_screen


@pytest.mark.parametrize("heading", ["{}", "[{}]", "~~ {} ~~", "{}, 9 p.m"])
def test_places_open_scenes_where_nothing_else_does(read, heading):
    places = ("Lamp room", "Mira's kitchen", "The Ferry")
    talk = written("{}: {}", "\n\n")
    script = read("".join(f"{heading.format(place)}\n\n{talk}\n\n[Oscar leaves the room]\n\n" for place in places))
    assert [text for kind, text in typed_texts(script) if kind == "heading"] == list(map(heading.format, places))


def test_a_rule_across_a_web_page_opens_a_scene(read):
    assert read("<hr>".join([STYLES["paragraphs.html"]] * 2), "a.html").elements[-1].scene == 1


def test_a_transcript_that_has_lost_its_line_ends(read):
    assert speeches(read(" ".join([written("{}: {}", " ")] * 9))) == TURNS * 9


def test_a_printed_transcript_loses_its_headers_and_joins_its_broken_speeches(read):
    rows = "\n\n".join([written("{}: {}", "\n\n", width=40)] * 5).split("\n")
    pages = ["\n".join(rows[at : at + 20]) for at in range(0, len(rows), 20)]
    printed = [f"5/6/21 The Point\n\n{page}\n\nfile:point.html  {n}/5" for n, page in enumerate(pages, 1)]
    assert speeches(read(pdf(printed))) == TURNS * 5


def test_a_pdf_that_runs_from_right_to_left(read):
    hebrew = str.maketrans("abcdefgh", "אבגדהוזח")
    turns = [("abc", "de fgh, ha."), ("hgf", "bad cafe?")] * 2
    font = "Courier/Encoding<</Differences[97" + "".join(f"/uni{code:04X}" for code in hebrew.values()) + "]>>"
    page = "\n".join(f"{name}: {words}"[::-1].rjust(40) for name, words in turns)
    assert speeches(read(pdf([page], font))) == [tuple(text.translate(hebrew) for text in turn) for turn in turns]


@pytest.mark.parametrize("misread", ["0SCAR", "OSCA8", "OSGAR"])
def test_a_scanners_slips_in_a_name(read, misread):
    text = "MIRA: Tea?\nOSCAR: No.\n" * 80 + f"OSCAR: Wait.\n{misread}: No.\nM1RA: Yes.\n" * 7
    text += f"{misread}: Well."
    assert read(text).cast.names == ["Oscar", "Mira"]


def test_a_table_with_scenes_and_directions(read):
    script = read("scene,speaker,line\n1,Mira,Tea?\n1,NA,She pours.\n2,Oscar,[coughs] No.\n", "lines.csv")
    assert [(element.scene, element.type) for element in script.elements] == [
        *((0, kind) for kind in ("heading", "speaker", "speech", "description")),
        *((1, kind) for kind in ("heading", "speaker", "parenthetical", "speech")),
    ]


@pytest.mark.parametrize(
    ("text", "turns"),
    [
        (
            "○灯台（夜）\n\u3000\u3000雨。\n美咲「（笑って）お茶は？」\n\u3000\u3000健太、座る。\n"
            "健太の声「缶の中だ」\n美咲「ないよ」\n",
            [("美咲", "お茶は？」"), ("健太", "「缶の中だ」"), ("美咲", "「ないよ」")],
        ),
        (
            "1-1 灯塔 夜 内\n人物：小林、阿美\n△下雨。\n小林（低声）：有茶吗？\n"
            "阿美：（笑）在罐子里。\n众人：没有！\n小林、阿美：好。\n",
            [("小林", "有茶吗？"), ("阿美", "在罐子里。"), ("", "没有！"), ("小林+阿美", "好。")],
        ),
        (
            "Нина (тихо). Чай есть?\n\nФёдор садится.\n\nФёдор. В банке.\n\n"
            "Нина. Там пусто.\n\nФёдор. Жаль.\n\nВсе. Да!\n",
            [("Нина", "Чай есть?"), ("Фёдор", "В банке."), ("Нина", "Там пусто."), ("Фёдор", "Жаль."), ("", "Да!")],
        ),
        (
            "ÉLODIE, à part. – Du thé ?\n\nGASPARD. – Dans la boîte.\n\nÉLODIE. – Elle est vide.\n",
            [("Élodie", "Du thé ?"), ("Gaspard", "Dans la boîte."), ("Élodie", "Elle est vide.")],
        ),
        ("In-ho: Tea?\nALİ: No.\nIn-ho: Why?\n", [("In-Ho", "Tea?"), ("Ali", "No."), ("In-Ho", "Why?")]),
    ],
    ids=["Japanese", "Chinese", "Russian", "French", "romanised"],
)
def test_the_conventions_of_other_countries(read, text, turns):
    script = read(text)
    assert speeches(script) == turns
    assert all(script.text[slice(*element.span)] == element.text for element in script.elements)


def test_transcribers_slips(read):
    slips = "\nMira: Maybe. Oscar: No.\nOscar (grinning) Make me.\nMira; Fine.\n"
    assert speeches(read(written("{}: {}") + slips))[6:] == [
        ("Mira", "Maybe."),
        ("Oscar", "No."),
        ("Oscar", "Make me."),
        ("Mira", "Fine."),
    ]


def test_pairs_groups_and_credits(read):
    text = "Written by: A. Writer\nAir date: 1 May\n\n" + written("{}: {}", case=str.upper)
    script = read(text + "\nMira and Ivo (in unison): No!\nALL: Yes!\nTeleplay: A. Writer\n")
    assert speeches(script)[6:] == [("Mira+Ivo", "No!"), ("", "Yes!")]
    assert script.cast.names == ["Mira", "Oscar", "Ivo"]


@pytest.mark.parametrize(
    "names", [("Producer", "Ivo's Date"), ("小林", "阿美"), ("राम", "रामा"), ("Zoe\u0308", "Анна")]
)
def test_names_of_other_kinds(read, names):
    script = read("".join(f"{name}: Hello there.\n" for name in names * 3))
    assert script.cast.names == [unicodedata.normalize("NFC", name) for name in names]


def test_a_description_under_a_speech_without_a_full_stop(read):
    assert ("description", "Oscar nods.") in typed_texts(
        read("Mira: We should go home now\nOscar nods.\nOscar: Yes.\n")
    )


def test_a_second_paragraph_of_a_speech(read):
    text = "[Scene: A shed.]\n\n(Rain.)\n\n" + written("{}: {}", "\n\n") + "\n\nAnd you will pay for it!\n"
    assert speeches(read(text))[-1] == ("Oscar", "I will. And you will pay for it!")


def test_a_song_in_several_paragraphs(read):
    text = (
        "[Scene: A shed.]\n\n(Rain.)\n\n(Wind.)\n\n"
        + written("{}: {}", "\n\n")
        + "\n\nThe tide is high.\n\nMira claps.\n"
    )
    assert typed_texts(read(text))[-2:] == [("speech", "The tide is high."), ("description", "Mira claps.")]


def test_a_stranger_who_gives_his_name(read):
    text = "Scene: A\nMAN: Good day.\nMIRA: Who are you?\nMAN: I am Ivo.\nIVO: Your uncle.\nScene: B\nMAN: Tickets.\n"
    assert [name for name, _ in speeches(read(text))] == ["Ivo", "Mira", "Ivo", "Ivo", "Man"]


def test_a_label_that_is_shortened_after_its_first_use(read):
    text = "Tall man: Yes?\nMira: Hello.\nMan: Go away.\nMira: No.\n"
    assert read(text).cast.names == ["Tall Man", "Mira"]


def test_a_play_with_its_front_and_back_matter(read):
    front = "THE PERSONS IN THE PLAY\n\nMira Holt\nOscar, her brother\n\n"
    front += "ACT I.  A shed.\n\nACT II.  A quay.\n\nFIRST ACT\n\n"
    script = read(front + written("{}.  {}", "\n\n") + "\n\nCURTAIN\n\nThis text may be copied freely by anyone.\n")
    assert [text for kind, text in typed_texts(script) if kind in ("heading", "description")] == ["FIRST ACT"]

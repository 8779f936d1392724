"""Real dialogue, set again in the layouts of other sites, trades and countries: `python -m benchmarks.layouts [WORD]`.

A layout counts as read when 97% of the spoken words have the right speaker, 97% of the words given to a speaker are
that speaker's, and the scenes are within a tenth of the true number.
"""

# ruff: noqa: E501  The layouts are a table, with a row each.

import random
import re
import sys
import tempfile
import textwrap
from collections import Counter
from dataclasses import dataclass
from functools import cache
from html import escape
from pathlib import Path

from benchmarks import DATA, print_table
from castlink.errors import InputError
from castlink.text.scripts import read_script
from castlink.text.subtitles import read_subtitles
from castlink.text.timing.words import WORD

SCENES, TURNS_A_SCENE = 12, 14


@dataclass(frozen=True)
class Language:
    """Where the speeches come from, and made-up words for the rest."""

    subtitles: str
    names: str
    places: str
    actions: str
    asides: str


LANGUAGES = {
    "en": Language(
        "dots.srt",
        "Mira|Oscar|Dr. Okafor|Ivo|Old Man|McKay",
        "Lamp Room|Harbour Wall|Mira's Kitchen|Ferry",
        "{} crosses to the window and looks out at the rain for a long while before turning back.|{} sits down."
        "|The door slams, and {} jumps.",
        "quietly|to the others|laughs",
    ),
    "fr": Language(
        "cp1252-french.srt",
        "Élodie|Gaspard|Madame Roux|Jean-Luc|Le Facteur|Inès",
        "Cuisine|Salle de garde|Quai|Bureau du maire",
        "{} traverse la pièce et regarde longuement la pluie tomber avant de se retourner.|{} s'assoit."
        "|La porte claque et {} sursaute.",
        "à voix basse|aux autres|riant",
    ),
    "es": Language(
        "netflix.vtt",
        "Lucía|Andrés|Doña Pilar|Íñigo|Camarero|María José",
        "Cocina|Casa de Lucía|Muelle|Despacho",
        "{} cruza la sala y mira la lluvia durante un buen rato antes de volverse.|{} se sienta."
        "|La puerta se cierra y {} se asusta.",
        "en voz baja|a los demás|ríe",
    ),
    "ru": Language(
        "cp1251-russian.srt",
        "Нина|Фёдор|Анна Петровна|Лёша|Почтальон|Громов",
        "Кухня|Квартира Нины|Причал|Кабинет",
        "{} подходит к окну и долго смотрит на дождь, а потом оборачивается к остальным.|{} садится."
        "|Хлопает дверь, {} вздрагивает.",
        "тихо|остальным|смеётся",
    ),
    "ko": Language(
        "korean-english.smi",
        "민지|준호|할머니|서연|김 형사|도윤",
        "부엌|민지의 방|부두|사무실",
        "{}, 창가로 걸어가 한참 동안 비를 바라보다가 돌아선다.|{}, 자리에 앉는다.|문이 닫히고 {} 놀란다.",
        "작게|웃으며|돌아보며",
    ),
    "zh": Language(
        "",
        "小林|阿美|王大夫|老张|服务员|陈思远",
        "厨房|小林家客厅|码头|办公室",
        "{}走到窗前，望着外面的雨，过了很久才转过身来。|{}坐下。|门砰地关上，{}吓了一跳。",
        "低声|对众人|笑",
    ),
    "ja": Language(
        "",
        "美咲|健太|田中先生|ユイ|店員|佐藤",
        "台所|美咲の部屋|港|事務所",
        "{}、窓辺に歩み寄り、しばらく雨を眺めてから振り返る。|{}、座る。|ドアが閉まり、{}が驚く。",
        "小声で|笑って|振り向いて",
    ),
    "ar": Language(
        "",
        "ليلى|عمر|أبو خالد|سلمى|النادل|يوسف",
        "المطبخ|بيت ليلى|الميناء|المكتب",
        "يقترب {} من النافذة وينظر إلى المطر طويلا ثم يستدير.|يجلس {}.|يغلق الباب فيفزع {}.",
        "بهدوء|للآخرين|ضاحكا",
    ),
    "hi": Language(
        "",
        "मीरा|अर्जुन|दादी|रवि|डाकिया|सुनीता",
        "रसोई|मीरा का घर|घाट|दफ़्तर",
        "{} खिड़की के पास जाकर देर तक बारिश को देखता है।|{} बैठता है।|दरवाज़ा बंद होता है और {} चौंकता है।",
        "धीरे से|सबसे|हँसकर",
    ),
}
# For languages with no subtitles at hand, the letters of the English ones are replaced: first letter, count, marks.
ALPHABETS = {
    "zh": (0x4E00, 3000, "。，？！"),
    "ja": (0x3042, 80, "。、？！"),
    "ar": (0x0628, 18, ".،؟!"),
    "hi": (0x0915, 30, "।,?!"),
}


@dataclass(frozen=True)
class Layout:
    """Patterns for a scene's heading, a description, a turn and the aside in a turn."""

    language: str
    heading: str
    action: str
    turn: str
    aside: str = " ({})"
    joint: str = "\n\n"
    width: int = 0
    hanging: int = 0
    page: str = "{}"
    suffix: str = ".txt"


INDENTED = " " * 22 + "{NAME}{aside}\n" + " " * 10 + "{words}"
UNDER = "\n" + " " * 16 + "({})"
SLUG = "INT. {PLACE} - DAY"
MENU = "<html><body><ul><li><a href='/'>Home</a></li></ul><h1>The Point</h1><div>{}</div><p>Privacy policy</p></body>"

DEVELOPMENT = {
    "scene numbers": Layout("en", "SCENE {n}\n{PLACE}", "({})", "{NAME}:{aside} {words}", width=72),
    "place and hour": Layout("en", "{PLACE}\n9:{n:02} AM", "({})", "{NAME}:{aside} {words}"),
    "place in capitals": Layout("en", "{PLACE}", "{}", "{name}:{aside} {words}"),
    "place in brackets": Layout("en", "[{place}]", "({})", "{NAME}{aside}: {words}", joint="\n"),
    "brackets for both": Layout("en", "[Int. {place}. Day.]", "[{}]", "{name}:{aside} {words}", " [{}]"),
    "scene and place": Layout("en", "Scene {n} - {place}", "*{}*", "{name}:{aside} {words}", " *{}*"),
    "rules of dashes": Layout("en", "-" * 40, "{}", "{name}{aside}: {words}"),
    "cut to": Layout("en", "CUT TO: " + SLUG, "{}", "{NAME}{aside}\n{words}", " [{}]", width=78),
    "names above": Layout("en", SLUG, "{}", "{name}{aside}\n{words}"),
    "names above, tight": Layout("en", "[{place}]", "[{}]", "{name}{aside}\n{words}", joint="\n"),
    "quoted speech": Layout("en", "~~~ {place} ~~~", "{}", '{name}{aside}: "{words}"'),
    "quoted, no colon": Layout("en", "Cut to {place}.", "{}", '{name}{aside} "{words}"'),
    "double dash": Layout("en", "Scene: {place}", "({})", "{name}{aside} -- {words}"),
    "tight dash": Layout("en", "Scene: {place}", "({})", "{name}-{aside} {words}"),
    "semicolon": Layout("en", "Scene: {place}", "({})", "{NAME};{aside} {words}"),
    "chevrons": Layout("en", "[{place}]", "({})", ">> {NAME}:{aside} {words}", joint="\n"),
    "listed": Layout("en", "[{place}]", "({})", "- {name}:{aside} {words}", joint="\n"),
    "numbered radio": Layout("en", "SCENE {n}. " + SLUG, "FX:    {}", "{turn}.  {NAME}:    {aside} {words}", width=70, hanging=18),
    "aligned colons": Layout("en", "Scene {n}", "({})", "{name:14}:{aside} {words}", joint="\n", width=76, hanging=16),
    "two columns": Layout("en", SLUG, "{}", "{NAME:16}{aside} {words}", width=70, hanging=17),
    "clock after name": Layout("en", "", "", "{name} ({clock}):\n{words}"),
    "recorder": Layout("en", "", "", "{name}  {clock}\n{words}"),
    "clock above": Layout("en", "", "", "[{clock}]\n{name}: {words}"),
    "time codes": Layout("en", "10:{clock}:00 " + SLUG, "{}", "10:{clock}:12\t{NAME}\t{aside} {words}"),
    "spreadsheet": Layout("en", "", "", '{n},{name},"{quoted}"', joint="\n", page="scene,speaker,line\n{}", suffix=".csv"),
    "spreadsheet, text first": Layout("en", "", "", '{turn},1,{n},"{quoted}",{name}', joint="\n", page="id,episode,scene,line_text,character\n{}", suffix=".csv"),
    "wiki source": Layout("en", "=={place}==", ":''[{}]''", ":'''{name}''':{aside} {words}", " ''[{}]''", "\n"),
    "forum source": Layout("en", "[b]Scene: {place}[/b]", "[i]({})[/i]", "[b]{name}:[/b]{aside} {words}"),
    "markdown table": Layout("en", "", "", "| {name} | {words} |", joint="\n", page="| Speaker | Line |\n|---|---|\n{}", suffix=".md"),
    "markdown, names above": Layout("en", "## {place}", "_{}_", "**{name}**{aside}  \n{words}", suffix=".md"),
    "web table": Layout("en", "<tr><td></td><td><i>Scene: {place}</i></td></tr>", "<tr><th></th><td><i>{}</i></td></tr>", "<tr><th>{name}\n</th><td>{aside} {words}\n</td></tr>", page=MENU.format("<table>{}</table>"), suffix=".html"),
    "web table with times": Layout("en", "", "", "<tr><td>{turn}</td><td>00:{clock}</td><td>{NAME}</td><td>{words}</td></tr>", page=MENU.format("<table>{}</table>"), suffix=".html"),
    "web, bold with no colon": Layout("en", "<h3>{place}</h3>", "<p><i>{}</i></p>", "<p><b>{name}</b>{aside} {words}</p>", page=MENU, suffix=".html"),
    "web, bold above": Layout("en", "<p><u>{PLACE}</u></p>", "<p><i>{}</i></p>", "<p><b>{name}</b>{aside}<br>{words}</p>", page=MENU, suffix=".html"),
    "web, rules": Layout("en", "<hr>", "<p>[{}]</p>", "<p><b>{name}:</b>{aside} {words}</p>", page=MENU, suffix=".html"),
    "shooting script": Layout("en", "{n}A   " + SLUG + "            {n}A*", "{}", INDENTED + "      *", UNDER, width=48, hanging=10),
    "british television": Layout("en", "SCENE 3/{n}. INT. {PLACE}. DAY 2. 14:05", "{ACTION}", "{NAME}:{aside}\n{words}", "\n({})"),
    "sitcom": Layout("en", "SCENE {letter}\n\n" + SLUG + "\n(Mira, Oscar)", "{ACTION}", INDENTED, " ({})", width=50, hanging=10),
    "stage": Layout("en", " " * 25 + "Scene {n}", " " * 20 + "({})", " " * 28 + "{NAME}{aside}\n{words}", UNDER),
    "old play": Layout("en", "SCENE {n}. {place}.", "[_{}_]", "  {NAME}.{aside} {words}", " [_{}_]", width=70, hanging=4),
    "play, comma": Layout("fr", "SCÈNE {n}", "{}", "{NAME}{aside}.\n{words}", ", {}"),
    "play, stop and dash": Layout("fr", "Scène {n}", "({})", "{NAME}{aside}. – {words}", ", {}"),
    "fan, french": Layout("fr", "{n}. INT. {PLACE} ‒ JOUR", "{}", "{name}{aside}\n{words}", joint="\n"),
    "fan, french colon": Layout("fr", "Scène {n} : {place}", "{}", "{name}{aside}\xa0: {words}"),
    "screenplay, french": Layout("fr", "{n} - {PLACE} - INT/JOUR", "{}", INDENTED, UNDER, width=50, hanging=10),
    "play, spanish": Layout("es", "ESCENA {ordinal}", "({})", "{NAME}.-{aside} {words}"),
    "play, spanish dash": Layout("es", "CUADRO {ordinal}", "({})", "{name}.—{aside}{words}", "({}) "),
    "screenplay, spanish": Layout("es", "SEC. {n}. {PLACE}. INT. DÍA", "{}", INDENTED, UNDER, width=50, hanging=10),
    "play, russian": Layout("ru", "Явление {n}", "{}", "{name}{aside}. {words}"),
    "play, spaced letters": Layout("ru", "КАРТИНА {n}", "{}", "{spaced}{aside}. {words}"),
    "screenplay, russian": Layout("ru", "1-{n}. ИНТ. {PLACE}. ДЕНЬ", "{}", "{NAME}{aside}\n{words}", "\n({})"),
    "no mark, russian": Layout("ru", "Сцена {n}", "({})", "{NAME}{aside} {words}"),
    "korean": Layout("ko", "S#{n}. {place} (낮)", "{}", "{name}\t{aside} {words}", "({})"),
    "korean colon": Layout("ko", "#{n}. {place} / 밤", "{}", "{name} :{aside} {words}", joint="\n"),
    "korean columns": Layout("ko", "씬{n}. {place} (D)", "{}", "{name}    {aside} {words}", "({})", width=40, hanging=8),
    "chinese": Layout("zh", "1-{n} {place} 日 内\n人物：小林、阿美", "△{}", "{name}{aside}：{words}", "（{}）", "\n"),
    "chinese play": Layout("zh", "第{n}场", "〔{}〕", "{name}\u3000{aside}{words}", "（{}）", "\n"),
    "chinese brackets": Layout("zh", "{n}、{place}，夜，外", "{}", "【{name}】{aside}{words}", "（{}）"),
    "chinese screenplay": Layout("zh", "内景 {place} 白天", "{}", INDENTED, "\n" + " " * 16 + "（{}）"),
    "japanese": Layout("ja", "○{place}（夜）", "\u3000\u3000\u3000{}", "{name}「{aside}{words}」", "（{}）", "\n"),
    "japanese, wrapped": Layout("ja", "{n}\u3000{place}（朝）", "\u3000\u3000{}", "{name}{aside}「{words}」", "（{}）", "\n", 20, 1),
    "arabic": Layout("ar", "المشهد {n} - {place} - ليل / داخلي", "{}", "\u200f{name}{aside}: {words}"),
    "hindi": Layout("hi", "दृश्य {n}", "({})", "{name}{aside} : {words}"),
    "hindi dash": Layout("hi", "सीन {n} - {place}", "({})", "{name}{aside} – {words}"),
}  # fmt: skip
LATER = {
    "episode guide": Layout("en", "<center><b>[{place} - Night]</b></center>", "<i>({})</i>", "<b>{NAME}</b>{aside}: {words}", joint="<br><br>\n", page=MENU, suffix=".html"),
    "nested quotes": Layout("en", "<p><b>{PLACE}</b></p>", "<blockquote><p>{}</p></blockquote>", "<blockquote><blockquote><p>{NAME}{aside}<br>{words}</p></blockquote></blockquote>", page=MENU, suffix=".html"),
    "centred names": Layout("en", "<p align=left>" + SLUG, "<p>{}", "<p align=center>{NAME}{aside}<p style='margin-left:1in'>{words}", page=MENU, suffix=".html"),
    "spans": Layout("en", "<h2>Scene {n}</h2>", "<div class=dir>{}</div>", "<div class=line><span class=who>{name}</span><span class=said>{aside} {words}</span></div>", page=MENU, suffix=".html"),
    "list items": Layout("en", "<h3>Chapter {n}: {place}</h3>", "<ul><li><i>[{}]</i></li></ul>", "<ul><li><b>{name}:</b>{aside} {words}</li></ul>", page=MENU, suffix=".html"),
    "bold stop": Layout("en", "<h3>{place}</h3>", "<p>[{}]</p>", "<p><b>{name}.</b>{aside} {words}</p>", page=MENU, suffix=".html"),
    "braces": Layout("en", "{{{place}}}", "{{{}}}", "{name}:{aside} {words}", " {{{}}}"),
    "angle brackets": Layout("en", "< {place} >", "<{}>", "{NAME}:{aside} {words}", " <{}>"),
    "stars": Layout("en", "*** {PLACE} ***", "**{}**", "{name}:{aside} {words}", joint="\n"),
    "name in round brackets": Layout("en", "Scene {n}", "{}", "({name}) {words}"),
    "chat": Layout("en", "", "", "<{name}> {words}", joint="\n"),
    "equals": Layout("en", "SCENE: {place}", "[{}]", "{name} = {words}"),
    "arrow": Layout("en", "SCENE: {place}", "[{}]", "{name}> {words}"),
    "colon and dash": Layout("en", "Scene {n}: {place}", "({})", "{name}:-{aside} {words}"),
    "indented under colon": Layout("en", "{n}. {PLACE}", "({ACTION})", "{NAME}:{aside}\n    {words}", width=60, hanging=4),
    "act and scene": Layout("en", "Act 1, Scene {n}", "Enter Mira. {}", "{NAME}{aside}\n{words}", width=44),
    "speech numbers": Layout("en", "Scene {n}", "[{}]", "{turn} {name}: {words}", joint="\n"),
    "one long line": Layout("en", "[Scene: {place}]", "({})", "{NAME}:{aside} {words}", joint=" "),
    "reel list": Layout("en", "", "", "{turn}\t01:{clock}:03\t01:{clock}:20\t{NAME}\t{words}", joint="\n"),
    "tabs and header": Layout("en", "", "", "01:{clock}:03\t{name}\t{words}", joint="\n", page="TC In\tCharacter\tDialogue\n{}", suffix=".tsv"),
    "semicolons": Layout("en", "", "", '"{name}";"{quoted}"', joint="\n", page='"Character";"Sentence"\n{}', suffix=".csv"),
    "broadcast news": Layout("en", "", "", "{NAME}, CORRESPONDENT{aside}: {words}"),
    "time range": Layout("en", "", "", "[{clock}.20 - {clock}.90] {name}: {words}", joint="\n"),
    "numbers, no stop": Layout("en", "{n} INT {PLACE} NIGHT {n}", "{}", "{NAME}{aside}\n{words}", "\n({})", "\n", 40),
    "scanned": Layout("en", "{n} lNT, {PLACE} ~ DAY", "{}", " " * 22 + "{NAME} .{aside}\n" + " " * 10 + "{words}", UNDER, width=48, hanging=10),
    "lower-case headings": Layout("en", "int. {place} - day", "{}", " " * 22 + "{name}{aside}\n" + " " * 10 + "{words}", UNDER, width=48, hanging=10),
    "french, wrapped": Layout("fr", "SÉQUENCE {n} – {PLACE} – EXT. NUIT", "{}", "{NAME}{aside}\n{words}", width=70),
    "french dash": Layout("fr", "Dans la {place}", "({})", "{name}{aside} - {words}"),
    "french guillemets": Layout("fr", "Scène {n}", "{}", "{name}{aside} : « {words} »"),
    "german play": Layout("fr", "{n}. Szene", "{}", "{NAME}{aside} {words}", " {}."),
    "spanish colon": Layout("es", "ESCENA {n}: {PLACE}", "{}", "{NAME}{aside}: {words}", width=70),
    "spanish dashes": Layout("es", "{n}. {PLACE} / INTERIOR / NOCHE", "{}", "{NAME}{aside}\n—{words}"),
    "russian dash": Layout("ru", "СЦЕНА {n}. {PLACE}", "({})", "{name}{aside} — {words}", joint="\n"),
    "russian above": Layout("ru", "{n}. НАТ. {PLACE} – УТРО", "{}", "{name}{aside}:\n– {words}"),
    "korean slash": Layout("ko", "{n}. {place}. 밤", "{}", "{name}/{aside} {words}"),
    "korean above": Layout("ko", "S# {n} {place}", "{}", "{name}{aside}\n{words}"),
    "chinese quotes": Layout("zh", "场景{n}：{place}", "（{}）", "{name}{aside}：“{words}”", "（{}）"),
    "chinese, wrapped": Layout("zh", "{n}．{place} 内 夜", "{}", "\u3000\u3000{name}：{aside}{words}", "（{}）", "\n", 30),
    "japanese play": Layout("ja", "第{n}場", "\u3000\u3000\u3000\u3000\u3000{}", "{name}\u3000\u3000{aside}{words}", "（{}）"),
    "japanese squares": Layout("ja", "■{place}", "{}", "{name}：{aside}{words}", "（{}）", "\n"),
    "arabic above": Layout("ar", "مشهد {n} / {place}", "{}", "{name}{aside}\n{words}"),
    "hindi screenplay": Layout("hi", SLUG, "{}", INDENTED, UNDER, width=48, hanging=10),
}  # fmt: skip
LAYOUTS = {"first set": DEVELOPMENT, "second set": LATER}


@cache
def speeches(language):
    """The sentences of some subtitles, without their marks for sounds and speakers."""
    path = DATA / "subtitles" / "forms" / (LANGUAGES[language].subtitles or LANGUAGES["en"].subtitles)
    rows = [" ".join(cue.text.split()) for cue in read_subtitles(path)[20:]]
    rows = [row for row in rows if row[0].isalpha() and not re.search(r"[-()\[\]:*_|]", row) and not row[0].islower()]
    if language not in ALPHABETS:
        return rows
    first, count, marks = ALPHABETS[language]
    table = str.maketrans(".,?!", marks, "'\"" + " " * (language in ("zh", "ja")))

    def spelled(word):
        rng = random.Random(word[0].lower())
        return "".join(chr(first + rng.randrange(count)) for _ in range(1 + len(word[0]) // 2))

    return [re.sub(r"\w+", spelled, row).translate(table) for row in rows]


def set_out(layout):
    """The text of a script, and how often each speaker says each word."""
    language, rng, said = LANGUAGES[layout.language], random.Random(0), Counter()
    names, places, actions, asides = (
        text.split("|") for text in (language.names, language.places, language.actions, language.asides)
    )
    blocks, rows = [], iter(speeches(layout.language) * 2)
    for scene in range(1, SCENES + 1):
        place = places[scene % len(places)]
        ordinal = ("PRIMERA", "SEGUNDA", "TERCERA")[scene % 3]
        known = {"n": scene, "letter": chr(64 + scene), "ordinal": ordinal, "place": place, "PLACE": place.upper()}
        for turn in range(scene * TURNS_A_SCENE, (scene + 1) * TURNS_A_SCENE):
            known |= {"turn": turn, "clock": f"{turn // 12:02}:{turn % 12 * 5:02}"}
            if turn % TURNS_A_SCENE == 0:
                blocks.append(layout.heading.format(**known))
            if turn % TURNS_A_SCENE == 0 or rng.random() < 0.15:
                action = rng.choice(actions).format(rng.choice(names))
                blocks.append(
                    _wrapped(layout.action.format(action, ACTION=action.upper()), layout.width and layout.width + 10, 0)
                )
            name = names[(scene + turn % 3) % len(names)]
            words = " ".join(next(rows) for _ in range(rng.choice((1, 1, 2, 3))))
            said.update((name.casefold(), word) for word in WORD.findall(words))
            text = layout.turn.format(
                name=name,
                NAME=name.upper(),
                spaced=" ".join(name),
                aside=layout.aside.format(rng.choice(asides)) if rng.random() < 0.15 else "",
                words=escape(words) if layout.suffix == ".html" else words,
                quoted=words.replace('"', '""'),
                **known,
            )
            blocks.append(_wrapped(text, layout.width, layout.hanging))
    return layout.page.format(layout.joint.join(filter(None, blocks))) + "\n", said


def _wrapped(text, width, hanging):
    rows = text.split("\n")
    return "\n".join(textwrap.fill(row, width, subsequent_indent=" " * hanging) if width else row for row in rows)


def score(layout, folder):
    """The shares of spoken words found and of found words right, and the number of scenes."""
    text, said = set_out(layout)
    path = folder / f"script{layout.suffix}"
    path.write_text(text, encoding="utf-8")
    try:
        script = read_script(path)
    except InputError:
        return 0.0, 0.0, 0
    found = Counter(
        ((element.speaker or "").casefold(), word)
        for element in script.elements
        if element.type == "speech"
        for word in WORD.findall(element.text)
    )
    right = (said & found).total()
    scenes = {element.scene for element in script.elements if element.type == "speech"}
    return right / said.total(), right / max(1, found.total()), len(scenes)


def rows(layouts, folder):
    read = 0
    for title, layout in layouts.items():
        recall, precision, scenes = score(layout, folder)
        wanted = SCENES if layout.heading or "{n}" in layout.turn else 1
        is_read = min(recall, precision) >= 0.97 and abs(scenes - wanted) <= wanted / 10
        read += is_read
        if not is_read:
            yield title, f"{recall:.1%}", f"{precision:.1%}", f"{scenes} of {wanted}"
    yield f"**{read} of {len(layouts)} are read**", "", "", ""


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for part, layouts in LAYOUTS.items():
            chosen = {title: layout for title, layout in layouts.items() if " ".join(sys.argv[1:]) in title}
            print_table([f"Not read, {part}", "Words found", "Words right", "Scenes"], rows(chosen, Path(scratch)))

"""The fixed phrases of script writing: headings, transitions, shots, act titles and speaker cues."""

import re
from functools import lru_cache

# The longest line that can be any of these. Patterns see no more than this, which keeps reading linear in time.
MAX_PHRASE_LENGTH = 160
MAX_CUE_WORDS = 6
MARKS = r"\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0e7f·・"  # parts of names that \w leaves out

_NUMBER = r"(?:\d+[a-z]?|[ivxl]+|one|two|three|four|five|six|seven|eight|nine|ten)\b"
_ORDINAL = r"(?:first|second|third|fourth|fifth|last)"
_CHINESE_NUMBER = r"第\s?[\d一二三四五六七八九十百零]{1,5}\s?"
_ABBREVIATED_SETTING = re.compile(r"(?:(?:INT|EXT|I ?/ ?E|E ?/ ?I)\b|(?i:int|ext|i/e)[./:]|EST\.|[1l]NT[.,])")
_PREFIXED_SETTING = re.compile(r"(?:[^\W\d_a-z]+[ ,:.–—-]+){1,4}(?:INT|EXT)\.")  # "FLASHBACK - INT. LAB"
_SPELLED_SETTING = re.compile(
    r"""(?:(?:IN|EX)T[EÉ]RI(?:OR|EUR)|(?:IN|ES)TERN[OA]|(?:IN|EX)TERIÖR|INNEN|AU(?:SS|ß|ẞ)EN|BINNEN|BUITEN|WNĘTRZE|PLENER
    |ИНТ|НАТ|ПАВ|ЭКСТ|ІНТ|ЕКСТ|ΕΣΩΤ|ΕΞΩΤ|İÇ|DIŞ|פנים|חוץ|داخلي|خارجي|داخلی|خارجی)\b\W+\w|(?:WN|PL)\.\W*\w|[内外內]景""",
    re.VERBOSE,
)
_FOREIGN_SCENE = """scène|scena|escena|szene|séquence|secuencia|sequência|cuadro|quadro|tableau|auftritt|scéna|sahne
    |сцена|явление|картина|σκηνή|المشهد"""
_NUMBERED_SCENE = re.compile(
    rf"""(?:act\ {_NUMBER}\W{{1,3}})?(?:(?:{_FOREIGN_SCENE}|scene|sequence|cena|scen|bild
    |jelenet|kohtaus|adegan|cảnh|sc|s[eé][cq]|esc
    |مشهد|صحنه|סצנה|תמונה|दृश्य|सीन|ฉากที่|씬|장면|シーン|场景|場景)(?:\.?\s*(?:\#\s?)?(?=\d)|\s+)(?:{_NUMBER}|[a-z]{{1,2}}$)
    |(?:{_FOREIGN_SCENE})\s+\w+|(?:\d+\.|\w+te[rs]?)\s+(?:szene|auftritt|bild))(?:/\d+)?\s*(?:$|[-–—:：.,，(]|(?<=\d\s))
    |(?:s\s?\#\s?\d|\#\d[\d-]*\.(?!\d))|{_CHINESE_NUMBER}[场場]|[○〇◯]\s?[\w(（]|[■□◆●◎]\s?[^\x00-\u052f]""",
    re.IGNORECASE | re.VERBOSE,
)
_LEADING_NUMBER = re.compile(r"\d{1,4}(?:[-./]\d{1,3})?[A-Z]?(?:\s?[-–—.):、．]\s*|\s+(?!(?:\w+ ){1,2}LATER))")
_TIME_OF_DAY = re.compile(
    r"""(?:^(?=.*LATER)|[-‒–—/,.]\s?)(?:(?:THE|THAT|NEXT|SAME|EARLY|LATE|A|FEW|MOMENTS?|MINUTES|HOURS|DAYS|MUCH
    |INT\.?|EXT\.?)\s)*
    (?:DAY|NIGHT|MORNING|AFTERNOON|EVENING|DAWN|DUSK|SUNSET|SUNRISE|LATER|CONTINUOUS|JOUR|NUIT|SOIR|MATIN|TAG|NACHT
    |ABEND|D[IÍ]A|NOCHE|TARDE|NOITE|GIORNO|NOTTE|SERA|DZIEŃ|NOC|ДЕНЬ|НОЧЬ|УТРО|ВЕЧЕР|DAG|NATT|GÜN|GECE)
    (?:\W{1,3}(?:INT|EXT|EST)\w*)?[.:]?(?:\s?\([^()]*\))*$""",
    re.VERBOSE,
)
# After a number, in Chinese, Japanese and Korean: day, night, morning, evening, inside or outside, as a word by itself.
_EASTERN_SETTING = re.compile(r"(?<!\w)(?:[日夜昼朝夕晨内內外낮밤]{1,2}|白天|傍晚|黄昏|아침|저녁|새벽|실내|실외)(?!\w)")
_SHOT = re.compile(
    r"""\b(?:ANGLE|SHOTS?|P\.?O\.?V|CLOSE[- ]?UP|INSERT|E?C\.?U)\b
    |^(?:CLOSER?|WIDER?|TIGHT|REVERSE|ON|BACK\ (?:TO|ON)|RESUME|FAVOU?RING|INCLUDE|PAN|TRACKING|SUPER|TITLES?)\b""",
    re.VERBOSE,
)
_EDIT = r"(?:CUTS?|DISSOLVES?|FADES?|FADING|CROSS-?FADE|WIPE|IRIS)"
_TRANSITION = re.compile(
    rf"""\W{{0,3}}(?:(?:WE|AND|SNAP|SLAM|SMASH|MATCH|JUMP|TIME|HARD|QUICK|SLOW|SLOWLY|FAST|FLASH|LAP|SHOCK|CROSS|STRAIGHT|DIRECT)\W*){{0,3}}
    {_EDIT}(?:\ (?:BACK|AWAY|OUT|IN|UP|DOWN|THROUGH))?(?:\ (?:TO|ON|FROM|INTO))?(?:\ (?:BLACK|WHITE))?\W*$
    |(?!PAN|PULL|TILT|TRACK|MOVE|CAMERA|ANGLE|ZOOM|DOLLY|WIDEN|PUSH|RACK)(?:[A-Z-]+(?<!S)\ ){{1,3}}TO\ ?:$
    |(?:FADE|DISSOLVE|CUT\ TO)(?:\ [A-Z']+\.?){{1,3}}[.:]*$
    |(?:SMASH|SLAM|CRASH|BURN|TRANSITION|FLASH(?:\ ?BACK)?)\ TO(?:\ \w+)?\W*$|BLACK\ ?OUT\W*$
    |(?:FONDU|CORTE\ A|CORTA\ PARA|FUNDIDO|SCHNITT|[AÜ]B(?:ER)?BLENDE|AUFBLENDE
    |DISSOLVENZA|STACCO|CIĘCIE|ЗАТЕМНЕНИЕ)\b.{{0,20}}$""",
    re.VERBOSE,
)
_ACT = re.compile(
    rf"""(?:end\ (?:of\ )?)?(?:the\ )?(?:(?:act|acte|acto|akt|atto|part)\ {_NUMBER}|{_ORDINAL}\ act
    |teaser|cold\ open(?:ing)?|pr[oó]log(?:ue|o)?|[eé]p[ií]log(?:ue|o)?|tag|(?:acte|acto|atto|ato|akt|акт|действие)\ \w+
    |(?:\d\.|\w+ter)\ (?:akt|aufzug))\W*$|(?:act|acte|acto|akt|atto)\ {_NUMBER}\s*[-–—:.,]|{_CHINESE_NUMBER}[幕集]""",
    re.IGNORECASE | re.VERBOSE,
)
_CAPTION = re.compile(
    r"(?i)(?:super(?:impose)?|(?:sub)?titles?(?: card| over)?|caption|chyron|insert|on screen)\W{0,3}"
)
_EXTENSION = re.compile(r"[(\[][^)\]]*[)\]]?|\bcont['’]?d\b\.?|\^$", re.IGNORECASE)
_CUE_EXTENSION = re.compile(r"(?i)\(\s?(?:(?:v\.?\s?[o0]|[o0]\.?\s?[sc]|off)\b|cont)")
_CUE_NAME = re.compile(rf"(?=.*[^\W\d_])[\w'’#\"“][\w{MARKS}'’#\"“”.&/+,  -]*:?")
_NOT_A_NAME = re.compile(r"(?:,|--|\.\.|-)$|^(?:CHAPTER|SECTION|ARTICLE|THE END|END OF)\b", re.IGNORECASE)
_LOWER_CASE_WORD = re.compile(r"[a-z]{4}")
_SMALL_LETTERS_OF_A_CUE = re.compile(
    r"\b(?:Ma?c|D[aei]|L[ae])(?=[A-Z])|\b(?:and|de|van|von)\b|(?<=['’])s\b|(?<=\d)(?:st|nd|rd)"
)


def is_capitals(text: str) -> bool:
    """True also for "McCOY and ANA", and for a slip of one letter in a long word."""
    if text.isupper():
        return True
    if _LOWER_CASE_WORD.search(text):
        return False
    letters = _SMALL_LETTERS_OF_A_CUE.sub("", text)
    return letters.isupper() or (sum(map(str.islower, letters)) == 1 and sum(map(str.isupper, letters)) >= 5)


def is_scene_heading(text: str) -> bool:
    """ "INT. LAB", "I/E. CAR", "WNĘTRZE. DOM", "Scene 3", "THE ROOF - NIGHT"."""
    if len(text) > MAX_PHRASE_LENGTH:
        return False
    if _NUMBERED_SCENE.match(text):
        return True
    if number := _LEADING_NUMBER.match(text):
        text = text[number.end() :]
        if _EASTERN_SETTING.search(text) and not text.endswith(tuple(".?!。？！")):
            return True
    if _ABBREVIATED_SETTING.match(text) or _PREFIXED_SETTING.match(text):
        return True
    if _SPELLED_SETTING.match(text.upper()):
        return text.upper() == text or bool(_TIME_OF_DAY.search(text.upper()))
    return text.isupper() and bool(_TIME_OF_DAY.search(text)) and not is_shot(text) and not text[0].isdigit()


def is_shot(text: str) -> bool:
    """A heading that moves the camera and not the scene: "CLOSE ON THE DOOR", "REVERSE ANGLE"."""
    capitals = text[:MAX_PHRASE_LENGTH].upper()
    return bool(_SHOT.search(capitals)) and not _ABBREVIATED_SETTING.match(capitals)


def is_transition(text: str) -> bool:
    if len(text) > MAX_PHRASE_LENGTH or not (text.isupper() or text.endswith(":") or text.lower().startswith("fade")):
        return False
    return bool(_TRANSITION.match(" ".join(text.upper().split()))) and not text.endswith(("!", "?"))


def is_act_title(text: str) -> bool:
    return len(text) <= MAX_PHRASE_LENGTH and bool(_ACT.match(text))


def is_caption(text: str) -> bool:
    """A line that announces words on the screen, which look much like a speech under a cue."""
    return bool(_CAPTION.fullmatch(text))


def has_cue_extension(text: str) -> bool:
    return bool(_CUE_EXTENSION.search(text))


@lru_cache(maxsize=2**14)  # several stages ask about each line
def cue_name(text: str) -> str:
    """The name in a line that has the shape of a speaker's cue, in whatever letter case; else an empty string."""
    if len(text) > MAX_PHRASE_LENGTH or text.startswith(("(", "[")):
        return ""
    words = _EXTENSION.sub(" ", text).split()
    name = " ".join(words)
    is_name = len(words) <= MAX_CUE_WORDS and _CUE_NAME.fullmatch(name) and not _NOT_A_NAME.search(name)
    return name.rstrip(":") if is_name else ""

"""What stands beside a script's words in any format: time codes, bullets and the numbers of speeches."""

import re

from castlink.text.scripts.lines import LINE_START, MASK, mask

CLOCKED_SHARE = 0.1  # of lines; in a script with fewer, a time of day may open a line of speech
NUMBERED_SHARE = 0.3  # of lines; the numbers of scenes are far fewer
FEWEST = 5

_SERIAL_NUMBER = re.compile(rf"{LINE_START}\d{{1,5}}[.)]?[ \t]{{1,20}}(?=\S)")
_ANY_CLOCK = re.compile(r":\d\d")
_CLOCK = r"[\[(]?(?:\d{1,2}:){1,3}\d\d(?:[.,;]\d{1,3})?[\])]?"
_CLOCKS = rf"{_CLOCK}(?:[ \t–-]{{1,5}}{_CLOCK})?"
_BEFORE_LABEL = r"(?=[^\W\d][^:：\r\n]{0,40}[:：])"
_CLOCK_AT_EDGE = re.compile(rf"{LINE_START}[ \t{MASK}]{{0,80}}({_CLOCKS})(?!\S)|(?<=[ \t])({_CLOCKS})(?![^\r\n])")
_BULLET = r"[ \t]{0,20}(?:>>+|[-–•]|\d{1,4}(?:[.)]|(?=[ \t]{2}|\t)))"
_LEAD = re.compile(rf"{LINE_START}(?:{_CLOCKS}[ \t–-]|{_BULLET})[ \t]{{0,20}}{_BEFORE_LABEL}")
# "А н н а." Printed plays stress a speaker's name by spacing its letters.
_SPACED_NAME = re.compile(rf"{LINE_START}[ \t]{{0,20}}(?:[^\W\d_] {{1,3}}){{2,30}}[^\W\d_](?=[.:]| \()")


def mask_margins(text: str) -> str:
    """Without the serial numbers and time codes of a dialogue list or a recorder's transcript."""
    lines = max(text.count("\n"), text.count("\r")) + 1
    if len(set(_SERIAL_NUMBER.findall(text))) >= max(FEWEST, NUMBERED_SHARE * lines):
        text = mask(_SERIAL_NUMBER, text)
    if len(_ANY_CLOCK.findall(text)) >= max(FEWEST, CLOCKED_SHARE * lines):
        text = mask(_CLOCK_AT_EDGE, text)
    return text


def mask_leads(text: str) -> str:
    """Without what a transcript puts before its labels, and with spaced names closed up."""
    return _SPACED_NAME.sub(lambda name: mask(re.compile(r"(?<=\w) (?=\w)"), name[0]), mask(_LEAD, text))

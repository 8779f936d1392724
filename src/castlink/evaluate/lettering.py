"""Labels of plots, in any script."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from anyascii import anyascii
from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font


def lettering(labels: Iterable[object]) -> tuple[list[str], dict[str, Any]]:
    """The texts to draw, and their options: installed fonts that have their letters. What none has is put in Latin."""
    texts, usual = list(map(str, labels)), FontProperties()
    missing, families = _lacking(findfont(usual), set("".join(texts))), list(usual.get_family())
    for font in fontManager.ttflist:
        # The font of last resort has a box for every letter, and the list may hold fonts that were since removed.
        usable = missing and not font.name.replace(" ", "").startswith("LastResort") and Path(font.fname).exists()
        if usable and (still := _lacking(font.fname, missing)) != missing:
            missing, families = still, [*families, font.name]
    spellings = {ord(letter): anyascii(letter) for letter in missing}
    return [text.translate(spellings) for text in texts], {"fontfamily": families, "parse_math": False}


def _lacking(path: str, letters: set[str]) -> set[str]:
    font = get_font(path)
    return {letter for letter in letters if not font.get_char_index(ord(letter))}

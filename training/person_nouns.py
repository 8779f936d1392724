"""List the English nouns for people and animals, from WordNet 3.0.

python -m training.person_nouns /usr/share/wordnet
"""

import sys
import textwrap
from pathlib import Path

from castlink.files import write_file
from castlink.text.mentions.nouns import NOUNS_FILE
from castlink.text.parsing.words import lexicon

# WordNet's lexicographer files
ANIMALS, PEOPLE = "05", "18"


def main(folder: Path) -> None:
    lines = (folder / "data.noun").read_text().splitlines()
    notice = [line.strip().partition(" ")[2] for line in lines if line.startswith("  ")]
    # Named individuals (@i) and slurs have no place in the list.
    unwanted = (" @i ", "slur", "offensive", "derogatory", "obscene", "disparaging")
    kinds = {line[:8]: line[9:11] for line in lines if not any(mark in line for mark in unwanted)}
    groups: dict[str, list[str]] = {"person": [], "animal": []}
    for line in (folder / "index.noun").read_text().splitlines():
        word, _, count, *rest = line.split() if not line.startswith("  ") else ("", "", "0")
        if not word.isalpha() or len(word) < 3:
            continue
        first_sense = kinds.get(rest[-int(count)])
        if first_sense == PEOPLE:
            groups["person"].append(word)
        elif first_sense == ANIMALS and word in lexicon():
            groups["animal"].append(word)
    blocks = [f"[{name}]\n{textwrap.fill(' '.join(words), 120)}" for name, words in groups.items()]
    write_file(NOUNS_FILE, "\n".join([*(f"# {line}".rstrip() for line in notice), *blocks, ""]))


if __name__ == "__main__":
    main(Path(sys.argv[1]))

"""Write the table of common first names: `python -m training.first_names NAME_DATA.json`.

The counts are those of nomquamgender 0.1.4 (Van Buskirk, Clauset and Larremore; MIT licence), whose wheel holds
`name_data.json`. That file takes seconds to load, so castlink keeps only the names that a script is likely to use.
"""

import json
import sys
import textwrap
from pathlib import Path

from castlink.text.cast.first_names import TABLE

MIN_SOURCES = 10
MIN_BEARERS = 3000
MIN_SHARE = 0.94  # leaves Alex and Sam to the script's pronouns

HEADER = """\
# Common first names, written by training/first_names.py from the counts of nomquamgender 0.1.4.
# Those counts are copyright (c) 2022 Ian Van Buskirk, under the MIT licence.
"""


def main(source: Path) -> None:
    groups: dict[str, list[str]] = {"female": [], "male": [], "either": []}
    for name, (sources, bearers, female_share, *_) in sorted(json.loads(source.read_bytes()).items()):
        if name.isalpha() and sources >= MIN_SOURCES and bearers >= MIN_BEARERS:
            gender = "female" if female_share >= MIN_SHARE else "male" if 1 - female_share >= MIN_SHARE else "either"
            groups[gender].append(name)
    rows = [f"{gender} {row}\n" for gender, names in groups.items() for row in textwrap.wrap(" ".join(names), 110)]
    TABLE.write_text(HEADER + "".join(rows), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

"""The CEA-608 captions that broadcasts carry inside the picture stream (ATSC A/53 part 4, section 6.2.3).

They stand uncompressed in MPEG-2's user data and in the SEI messages of H.264 and HEVC, so no picture is decoded.
"""

import re
from collections.abc import Iterable
from operator import itemgetter

from castlink.dialogue import Cue
from castlink.files import StrPath

PROBED_PACKETS = 60  # A captioned stream marks its pictures even while nothing is said.
CODECS = ("mpeg2video", "h264", "hevc")

_CAPTION_DATA = re.compile(rb"GA94\x03(.).", re.DOTALL)
_FIRST_FIELD = 0b100  # cc_valid, and a cc_type of 0
_PADDING = (b"\x80\x80", b"\x00\x00")
_FRAME_RATE = 30000 / 1001


def read_captions(packets: Iterable[tuple[float, bytes]], video: StrPath) -> list[Cue]:
    """The first channel's captions, from the time and the bytes of each picture."""
    pictures: list[tuple[float, str]] = []
    for number, (time, data) in enumerate(packets):
        if number >= PROBED_PACKETS and not pictures:
            return []
        for found in _CAPTION_DATA.finditer(data):
            triples = (data[at : at + 3] for at in range(found.end(), found.end() + 3 * (found[1][0] & 0x1F), 3))
            pairs = [triple[1:] for triple in triples if len(triple) == 3 and triple[0] & 0b111 == _FIRST_FIELD]
            pictures.append((time, " ".join(pair.hex() for pair in pairs if pair not in _PADDING)))
    # Pictures are stored out of order, and their captions with them.
    rows = [f"{_time_code(time)}\t{pairs}" for time, pairs in sorted(pictures, key=itemgetter(0)) if pairs]
    if not rows:
        return []
    from castlink.text.subtitles.scc import decode_rows

    return [cue for cue in decode_rows(rows, video) if cue.text]


def _time_code(time: float) -> str:
    seconds, frames = divmod(round(max(time, 0.0) * _FRAME_RATE), 30)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}:{frames:02}"

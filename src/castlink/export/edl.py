"""A CMX 3600 edit decision list that strings each person's appearances together, one person after another."""

import logging
from pathlib import Path

from castlink.export.cuts import cuts, open_reel
from castlink.export.text import one_line
from castlink.result import Result

log = logging.getLogger(__name__)

MAX_EVENTS = 999  # the format numbers them with three digits


def edl(result: Result, folder: Path, rate: float | None) -> str:
    reel = open_reel(result, folder, rate)
    events = [(name, cut) for name, ranges in cuts(result, reel).items() for cut in ranges]
    if len(events) > MAX_EVENTS:
        log.warning("some editors read only %d of these %d events; use --name, or otio", MAX_EVENTS, len(events))

    rows = [f"TITLE: {one_line(result.title)}", f"FCM: {'DROP' if reel.drop_frame else 'NON-DROP'} FRAME", ""]
    channel, record = "V" if result.tracks else "A", 0
    for number, (name, cut) in enumerate(events, start=1):
        times = " ".join(map(reel.timecode, (cut.start, cut.stop, record, record + len(cut))))
        rows.append(f"{number:03}  AX       {channel}     C        {times}")
        # Editors link the media by the clip's name, so the person's goes on a marker.
        if reel.video:
            rows.append(f"* FROM CLIP NAME: {one_line(reel.video.name)}")
        rows += [f"* LOC: {reel.timecode(record)} BLUE    {one_line(name)}", ""]
        record += len(cut)
    return "\n".join(rows)

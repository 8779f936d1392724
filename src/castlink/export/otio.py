"""An OpenTimelineIO timeline with a track for each person, whose clips stand at their own times in the film."""

from pathlib import Path

from castlink.errors import MissingExtraError
from castlink.export.cuts import cuts, open_reel
from castlink.result import Result


def otio(result: Result, folder: Path, rate: float | None) -> str:
    try:
        from opentimelineio import core, opentime, schema
    except ImportError as error:
        raise MissingExtraError("Exporting to OpenTimelineIO", "otio") from error

    reel = open_reel(result, folder, rate)

    def time(frame: int) -> opentime.RationalTime:
        return opentime.RationalTime(frame, float(reel.rate))

    def frames(start: int, stop: int) -> opentime.TimeRange:
        return opentime.TimeRange(time(start), time(stop - start))

    people = cuts(result, reel)
    last = max((ranges[-1].stop for ranges in people.values()), default=0)
    length = round(result.media.duration * reel.rate) if result.media else 0
    whole = frames(reel.first_frame, max(reel.first_frame + length, last))
    timeline = schema.Timeline(result.title, global_start_time=time(reel.first_frame))
    for name, ranges in people.items():
        track = schema.Track(name, kind=schema.TrackKind.Video if result.tracks else schema.TrackKind.Audio)
        filled = reel.first_frame
        for cut in ranges:
            if cut.start > filled:
                track.append(schema.Gap(source_range=frames(0, cut.start - filled)))
            media = schema.ExternalReference(reel.video.as_uri(), whole) if reel.video else None
            track.append(schema.Clip(name, media, frames(cut.start, cut.stop)))
            filled = cut.stop
        timeline.tracks.append(track)
    return core.serialize_json_to_string(timeline)

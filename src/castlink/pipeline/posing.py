"""`castlink pose tracks` and `castlink pose actions`: bodies in results, and what they are seen to do."""

from pathlib import Path

from castlink.actions import Sighting, read_actions, record_sightings, result_folders
from castlink.actions.articulated import Take, Verdict, learn_actions
from castlink.actions.clips import video_of
from castlink.actions.folders import Folders
from castlink.actions.sightings import footage_stamp
from castlink.files import StrPath
from castlink.pipeline.folder import holding_result
from castlink.pose.following import follow
from castlink.pose.movement import stretches
from castlink.pose.parser import Parser
from castlink.pose.tracks import Poses, PoseTrack, read_poses, stored_poses
from castlink.result import load
from castlink.web.page import write_page

OBSERVER = "pose"


def track_poses(folder: StrPath, parser: Parser) -> list[PoseTrack]:
    """Write a result's `poses.json`. Tracks that this parser has done before are only named afresh."""
    folder = Path(folder)
    with holding_result(folder) as result:
        earlier = stored_poses(folder, result)
        done = {track.id: track for track in earlier.tracks} if earlier and earlier.parser == parser.name else {}
        if missing := [face for face in result.tracks if face.id not in done]:
            done |= {track.id: track for track in follow(video_of(result, folder), missing, parser)}
        tracks = tuple(done[face.id] for face in result.tracks)
        Poses(footage=footage_stamp(result), parser=parser.name, tracks=tracks).save(folder)
    return list(tracks)


def learn_verbs(results: Folders) -> tuple[list[Verdict], dict[Path, list[Sighting]]]:
    """Learn the frequent verbs of some results from their poses, and bring each one's index and page up to date."""
    folders = result_folders(results)
    verdicts, sightings = learn_actions([_take(folder) for folder in folders])
    for folder, seen in zip(folders, sightings, strict=True):
        with holding_result(folder) as result:
            record_sightings(folder, OBSERVER, seen)
            write_page(result, folder)
    return verdicts, dict(zip(folders, sightings, strict=True))


def _take(folder: Path) -> Take:
    media = load(folder).media
    aspect = media.width / media.height if media and media.height else 1.0
    moves = [stretch for track in read_poses(folder) for stretch in stretches(track, aspect)]
    return Take(read_actions(folder, observed=False), moves)

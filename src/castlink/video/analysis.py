"""The shots and face tracks of a video or a picture."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import reduce
from itertools import count, pairwise

import cv2
import numpy as np

from castlink.errors import InputError
from castlink.files import StrPath, check_file
from castlink.footage import Footage, Shot, Track
from castlink.hardware import cores
from castlink.media import open_media
from castlink.progress import progress_bar
from castlink.span import Span
from castlink.video.container import picture_stream, probe
from castlink.video.decoding import TICK, WHOLE, Decoder
from castlink.video.faces import Embedder, unit
from castlink.video.following import Trail
from castlink.video.likeness import difference
from castlink.video.picture import Display, Image
from castlink.video.recognisers import FaceModels
from castlink.video.sampling import Glimpse, take_samples
from castlink.video.scanning import Scanner
from castlink.video.threads import group_tracks
from castlink.video.tracking import held_to_ends, make_track, stitch

MOST_WORKERS = 6  # more would only wait for the decoder
REPLAY_SHARE, REPLAY_SECONDS = 0.4, 10.0  # skipping frames stops paying once more than this is decoded twice
MOST_PIXELS = 2048 * 1200  # larger frames are halved: faces gain nothing from more, and memory would suffer
ROUGH_DECODING = {"skip_loop_filter": "bidir"}  # Smoothing the frames between others is for the eye alone.
STILL_ODDS = 0.5  # a face in a still has no track to vouch for it


def analyse(path: StrPath, face_models: FaceModels, window: Span | None = None) -> Footage:
    """The shots and face tracks of a video, or of a window of it. A sound file has neither."""
    media = probe(path)
    if not media.width:
        return Footage()
    window = window or WHOLE
    workers = min(cores(), MOST_WORKERS)
    with open_media(path) as container, _pool(workers) as pool:
        stream = picture_stream(container)
        assert stream
        stream.codec_context.options = {**ROUGH_DECODING}
        decoder, embedder = Decoder(container, stream), face_models.embedder()
        display = Display(decoder.pixel_aspect, MOST_PIXELS)
        scanner = Scanner(display, face_models.detector(), embedder, pool, workers)
        _scan(decoder, scanner, window, media.duration)
        decoder.warn_of_damage(path)
        end = min(window.end, decoder.end)
        exact = _exact_cuts(decoder, display, scanner.finder.gaps)
        edges = [window.start, *(exact.get(cut, cut) for cut in scanner.finder.cuts), end]
        if not scanner.shots:
            return Footage(models=face_models.names)
        shots, tracks = _assemble(scanner, edges, embedder)
    return Footage(tuple(tracks), tuple(shots), face_models.names)


@contextmanager
def _pool(workers: int) -> Iterator[Executor]:
    """Threads that drop their waiting jobs on Ctrl-C. OpenCV's own threads would only compete with them."""
    opencv_threads = cv2.getNumThreads()
    cv2.setNumThreads(1)
    pool = ThreadPoolExecutor(workers, "faces")
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)
        cv2.setNumThreads(opencv_threads)


def _scan(decoder: Decoder, scanner: Scanner, window: Span, duration: float) -> None:
    """Feed the scanner, skipping frames for as long as few cuts fall among them.

    Encoders mostly put a key frame on a cut. Any other cut must be decoded again, from the key frame before it.
    """
    decoder.skipping = True
    gaps, counted, replayed = scanner.finder.gaps, 0, 0.0
    with progress_bar("Finding faces", max(min(window.end, duration) - window.start, 0)) as bar:
        for decoded in decoder.decode(window):
            scanner.add(decoded)
            elapsed = decoded.time - window.start
            replayed += sum(gap.end - decoder.key_time_before(gap.start) for gap in gaps[counted:])
            counted = len(gaps)
            decoder.skipping = replayed < REPLAY_SHARE * elapsed + REPLAY_SECONDS
            bar.update(min(elapsed, bar.total) - bar.n)
        scanner.finish()


def _exact_cuts(decoder: Decoder, display: Display, gaps: Sequence[Span]) -> dict[float, float]:
    """The frame on which each cut falls among those that were skipped, by the time at which it was noticed."""
    decoder.skipping = False
    cuts = {}
    with progress_bar("Placing cuts", len(gaps)) as bar:
        for gap in gaps:
            seen = [(d.time, display.thumbnail(d.frame)) for d in decoder.decode(Span(gap.start, gap.end + 2 * TICK))]
            changes = ((difference(before, after), time) for (_, before), (time, after) in pairwise(seen))
            cuts[gap.end] = max(changes, default=(0, gap.end))[1]
            bar.update()
    return cuts


def _assemble(scanner: Scanner, edges: Sequence[float], embedder: Embedder) -> tuple[list[Shot], list[Track]]:
    spans = [Span(start, end) for start, end in pairwise(edges)]
    threads: dict[int, int] = {}
    by_shot = []
    for scanned, thread in zip(scanner.shots, scanner.threader.threads, strict=True):
        number = min(bisect_right(edges, scanned.sampled.start), len(spans)) - 1
        threads[number] = thread
        tracks: list[Track] = reduce(stitch, (part.result() for part in scanned.parts))
        tracks = [held_to_ends(track, scanned.sampled, spans[number]) for track in tracks]
        by_shot.append(sorted(tracks, key=lambda track: (track.times[0], track.boxes[0, 0])))
    embeddings = iter(embedder.embed([track.embedding for tracks in by_shot for track in tracks]))
    ids = count()
    by_shot = [[replace(track, id=next(ids), embedding=next(embeddings)) for track in tracks] for tracks in by_shot]
    groups = iter(group_tracks(by_shot, scanner.threader.resumes))
    unsampled = count(max(threads.values()) + 1)
    shots = [
        Shot(span.start, span.end, threads[n] if n in threads else next(unsampled)) for n, span in enumerate(spans)
    ]
    return shots, [replace(track, group=next(groups)) for tracks in by_shot for track in tracks]


def faces_in_picture(picture: Image | StrPath, face_models: FaceModels) -> list[Track]:
    """The faces in an RGB array or an image file, from left to right, as tracks of one sample at time zero."""
    rgb = picture if isinstance(picture, np.ndarray) else read_picture(picture)
    embedder = face_models.embedder()
    samples = take_samples([Glimpse(0.0, np.ascontiguousarray(rgb))], face_models.detector())
    faces = sorted((face for face in samples[0].faces if face.odds > STILL_ODDS), key=lambda face: face.box[0])
    tracks = [make_track(Trail({0: face.box}, {0: face}), samples, embedder) for face in faces]
    return [replace(t, id=n, embedding=unit(t.embedding), mouth=None) for n, t in enumerate(tracks)]


def read_picture(path: StrPath) -> Image:
    image = cv2.imdecode(np.fromfile(check_file(path), np.uint8), cv2.IMREAD_COLOR)
    if image is None:
        raise InputError(path, "this is not a picture, or it is damaged")
    return cv2.cvtColor(image, cv2.COLOR_BGR2RGB)

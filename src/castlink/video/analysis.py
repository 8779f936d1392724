"""One pass over a video."""

from dataclasses import replace

import cv2

from castlink.files import StrPath
from castlink.footage import Footage, Shot, Track
from castlink.progress import progress_bar
from castlink.span import Span
from castlink.video.container import open_media, picture_stream, probe
from castlink.video.decoding import WHOLE, Decoder
from castlink.video.picture import Display, Image
from castlink.video.recognisers import FaceModels
from castlink.video.sampling import search_size, take_sample
from castlink.video.tracking import track_faces

SAMPLE_RATE = 4


def analyse(path: StrPath, face_models: FaceModels, window: Span | None = None) -> Footage:
    """The shots and face tracks of a video, or of a window of it."""
    media = probe(path)
    if not media.width:
        return Footage()
    window = window or WHOLE
    detector, embedder = face_models.detector(), face_models.embedder()
    size = search_size(media.width, media.height)
    tracks: list[Track] = []
    starts, samples, previous, level, slot = [window.start], [], None, 0.0, -1
    with open_media(path) as container, progress_bar("Finding faces", media.duration) as bar:
        stream = picture_stream(container)
        assert stream
        decoder = Decoder(container, stream)
        display = Display(decoder.pixel_aspect)
        for decoded in decoder.decode(window):
            thumbnail = display.thumbnail(decoded.frame)
            change = 0.0 if previous is None else float(cv2.absdiff(thumbnail, previous).mean())
            if change > max(10, 3 * level):
                tracks += track_faces(samples, embedder)
                samples = []
                starts.append(decoded.time)
            previous, level = thumbnail, change
            if slot < (slot := int(decoded.time * SAMPLE_RATE)) or not samples:
                samples.append(take_sample(decoded.time, display.picture(decoded.frame), size, detector))
                bar.update(decoded.time - bar.n)
        tracks += track_faces(samples, embedder)
    tracks.sort(key=lambda track: track.times[0])
    embeddings = embedder.embed([track.embedding for track in tracks])
    ends = [*starts[1:], min(window.end, decoder.end)]
    return Footage(
        tuple(replace(track, id=n, embedding=embeddings[n]) for n, track in enumerate(tracks)),
        tuple(Shot(start, end, n) for n, (start, end) in enumerate(zip(starts, ends, strict=True))),
        face_models.names,
    )


def faces_in_picture(picture: Image, face_models: FaceModels) -> list[Track]:
    raise NotImplementedError

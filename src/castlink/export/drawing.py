"""Drawing named boxes and named subtitles on frames."""

import colorsys
import textwrap
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from castlink.appearances import label, presences
from castlink.errors import InputError
from castlink.export.text import one_line
from castlink.files import StrPath, check_file
from castlink.result import NamedTrack, Result
from castlink.video import Frame
from castlink.video.picture import Image as Pixels

Colour = tuple[int, ...]

GREY, BLACK, WHITE = (170, 174, 182), (12, 14, 18), (255, 255, 255)
GOLDEN_TURN = 0.382  # a step of hue that keeps any number of colours far apart
NAME_SIZE, SUBTITLE_SIZE = 1 / 30, 1 / 24  # of the frame's shorter side
SMALLEST_TEXT = 10  # pixels
LETTER_WIDTH = 0.62  # of the font's size, on average and with some room to spare
HOLD = 0.02  # seconds by which a frame may miss a track's rounded times


class Painter:
    def __init__(self, result: Result, font: StrPath | None) -> None:
        self._result, self._font = result, _checked_font(font)
        self._track_times = np.array([(track.start - HOLD, track.end + HOLD) for track in result.tracks]).reshape(-1, 2)
        self._line_times = np.array([(line.start, line.end) for line in result.lines]).reshape(-1, 2)
        names = [person.name for person in presences(result) if person.name]
        self._colours: dict[str | None, Colour] = {name: _colour(rank) for rank, name in enumerate(names)}

    def paint(self, frame: Frame) -> None:
        for index in _covering(self._track_times, frame.time):
            self._draw_box(frame, self._result.tracks[index])
        height, width = frame.rgb.shape[:2]
        size = max(round(min(height, width) * SUBTITLE_SIZE), SMALLEST_TEXT)
        bottom = height - size
        for index in reversed(_covering(self._line_times, frame.time)):
            line = self._result.lines[index]
            text = one_line(f"{line.speaker}: {line.text}" if line.speaker else line.text)
            for row in reversed(textwrap.wrap(text, max(int(width / (LETTER_WIDTH * size)), 1))):
                plate = _plate(row, self._font, size, self._colours.get(line.speaker, WHITE), BLACK)
                bottom -= len(plate)
                _paste(frame.rgb, plate, (width - plate.shape[1]) // 2, bottom)

    def _draw_box(self, frame: Frame, track: NamedTrack) -> None:
        height, width = frame.rgb.shape[:2]
        x, y, box_width, box_height = (np.interp(frame.time, track.times, side) for side in np.transpose(track.boxes))
        left, top = round(x * width), round(y * height)
        colour = self._colours.get(track.name, GREY)
        size = max(round(min(height, width) * NAME_SIZE), SMALLEST_TEXT)
        corner = round((x + box_width) * width), round((y + box_height) * height)
        cv2.rectangle(frame.rgb, (left, top), corner, colour, max(size // 10, 2))
        plate = _plate(one_line(label(track.name, track.stranger)), self._font, size, BLACK, colour)
        _paste(frame.rgb, plate, left, top - len(plate))


def _checked_font(font: StrPath | None) -> Path:
    if font is None:
        import matplotlib

        return Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf")
    try:
        ImageFont.truetype(path := check_file(font))
    except OSError as error:
        raise InputError(font, "this is not a TrueType or OpenType font") from error
    return path


def _colour(rank: int) -> Colour:
    return tuple(round(255 * part) for part in colorsys.hsv_to_rgb((0.58 + rank * GOLDEN_TURN) % 1, 0.55, 1.0))


def _covering(spans: np.ndarray, time: float) -> list[int]:
    return np.flatnonzero((spans[:, 0] <= time) & (time < spans[:, 1])).tolist()


@lru_cache(maxsize=256)
def _plate(text: str, font: Path, size: int, ink: Colour, ground: Colour) -> Pixels:
    """A line of text on its own ground."""
    face = ImageFont.truetype(font, size)
    margin = size // 3
    plate = Image.new("RGB", (round(face.getlength(text)) + 2 * margin, size + margin), ground)
    ImageDraw.Draw(plate).text((margin, plate.height / 2), text, ink, face, anchor="lm")
    return np.asarray(plate)


def _paste(image: Pixels, plate: Pixels, left: int, top: int) -> None:
    """Copy `plate` onto `image`, moved as far as it takes to lie inside."""
    plate = plate[: image.shape[0], : image.shape[1]]
    height, width = plate.shape[:2]
    left, top = min(max(left, 0), image.shape[1] - width), min(max(top, 0), image.shape[0] - height)
    image[top : top + height, left : left + width] = plate

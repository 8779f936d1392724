"""How much a mouth moves, apart from the head that carries it."""

import cv2
import numpy as np

from castlink.video.faces import Face


def mouth_motion(faces):
    return np.array([np.nan] + [_pair(a, b) if a and b else np.nan for a, b in zip(faces, faces[1:], strict=False)])


def _pair(before: Face, after: Face) -> float:
    first, second = (cv2.resize(cv2.cvtColor(f.registered(), cv2.COLOR_RGB2GRAY), (56, 56)) for f in (before, after))

    def change(rows: slice) -> float:
        return 1 - float(
            cv2.matchTemplate(
                second[rows.start - 4 : rows.stop + 4, 12:44], first[rows, 16:40], cv2.TM_CCOEFF_NORMED
            ).max()
        )

    return float(np.maximum(change(slice(40, 52)) - change(slice(22, 38)), 0))

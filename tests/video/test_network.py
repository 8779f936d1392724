import cv2
import numpy as np
import pytest

from castlink.video.faces import TEMPLATE, similarity, take_face


def test_the_rewritten_networks_agree_with_opencv_on_the_published_files(studio, pretrained):
    rgb = studio.portrait("collins", size=(512, 288))
    bgr = rgb[..., ::-1].copy()
    _, (expected,) = cv2.FaceDetectorYN.create(str(pretrained.yunet), "", (512, 288), 0.8).detect(bgr)
    found = max(pretrained.detector()([rgb])[0], key=lambda detection: detection.odds)
    assert [*found.box, *found.points.ravel()] == pytest.approx(expected[:14], abs=0.05)

    face = take_face(found, rgb, None)
    (reference,) = cv2.FaceRecognizerSF.create(str(pretrained.sface), "").feature(face.registered()[..., ::-1].copy())
    assert pretrained.embedder().describe(face) == pytest.approx(reference / np.linalg.norm(reference), abs=1e-3)


def test_registration_is_the_least_squares_similarity():
    points = TEMPLATE * 0.7 + np.random.default_rng(0).normal(0, 5, (5, 2))
    rows = [row for x, y in points for row in ([x, -y, 1, 0], [y, x, 0, 1])]
    a, b, x, y = np.linalg.lstsq(rows, TEMPLATE.ravel())[0]
    assert similarity(points, TEMPLATE) == pytest.approx(np.array([[a, -b, x], [b, a, y]]))

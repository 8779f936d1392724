"""Everyone in a picture, each once: by a trained model, by the pretrained network, or by both."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from castlink.errors import CastlinkError
from castlink.files import StrPath
from castlink.models import Models
from castlink.pose.blazepose import BlazePose, load_blazepose
from castlink.pose.body import N_JOINTS, Body, Floats
from castlink.pose.candidates import Candidate, checked_for_faces, face_candidates, pooled
from castlink.pose.model import PoseModel, load_model
from castlink.pose.window import AT_REST, Picture, in_pixels, in_units, is_same_person, relative, window_of
from castlink.video.analysis import read_picture
from castlink.video.cascades import Cascades
from castlink.video.faces import Detector
from castlink.video.picture import Image
from castlink.video.recognisers import YUNET, FaceModels

MOST_PEOPLE = 24
SMALLEST_SIDE = 24  # pixels: a smaller picture shows nobody
CASCADE_HEIGHT = 96  # Haar cascades are slow, so they search the whole picture only for close-ups.
UNSEEN, SUREST = 0.1, 0.9  # what the network's chance of a person counts as, at the least and the most
WELL_PLACED = 0.1  # units, and the log of a ratio
OVERLAID = 1.5  # log odds that count against a head lying on the torso of a surer person


@dataclass(frozen=True, slots=True, eq=False)
class Parser:
    model: PoseModel | None
    network: BlazePose | None
    faces: Detector | None
    local: bool = True  # whether the CRF uses its local parameters

    @classmethod
    def load(
        cls,
        model: PoseModel | StrPath | None = None,
        *,
        pretrained: bool = True,
        local: bool = True,
        models: StrPath | None = None,
    ) -> "Parser":
        """With no model, the pretrained network works alone. Without `pretrained`, the model does."""
        source = Models.at(models)
        model = model if model is None or isinstance(model, PoseModel) else load_model(model)
        if model is None and not pretrained:
            raise CastlinkError("without the pretrained pose model, one from `castlink pose train` is needed")
        network = load_blazepose(source, is_needed=model is None) if pretrained else None
        yunet = source.file(YUNET)
        faces = FaceModels(yunet).detector() if yunet or not network else None
        if isinstance(faces, Cascades):
            faces.height = CASCADE_HEIGHT
        return cls(model, network, faces, local)

    @property
    def name(self) -> str:
        """Differs between parsers that would parse a given window differently."""
        crf = [f"{'local' if self.local else 'global'} CRF {self.model.checksum:08x}"] if self.model else []
        return " with ".join([*crf, "BlazePose"] if self.network else crf)

    def __call__(self, image: Image | StrPath) -> list[Body]:
        """The people in an RGB array or an image file, surest first."""
        rgb = image if isinstance(image, np.ndarray) else read_picture(image)
        if min(rgb.shape[:2]) < SMALLEST_SIDE:
            return []
        picture, people = Picture(rgb), list[Body]()
        for candidate in self._candidates(rgb, picture)[:MOST_PEOPLE]:
            odds = candidate.odds - OVERLAID * any(_lies_on(candidate.window, body) for body in people)
            if odds + (logit(SUREST) if self.network else 0) < 0 or _is_among(candidate.window, people):
                continue
            hint = self.network(picture, candidate.window) if self.network else None
            if self.network:
                odds += logit(np.clip(hint.confidence if hint else 0, UNSEEN, SUREST))
            if odds > 0:
                body = self._parse(picture, candidate.window, hint, float(expit(odds)))
                people += [] if _is_among(window_of(body.joints), people) else [body]
        return sorted(people, key=lambda body: -body.confidence)

    def at(self, picture: Picture, window: Floats) -> Body:
        """The body of somebody who is known to be in a window."""
        return self._parse(picture, window, self.network(picture, window) if self.network else None, 1.0)

    def _candidates(self, rgb: Image, picture: Picture) -> list[Candidate]:
        opinions = [face_candidates(rgb, self.faces)] if self.faces else []
        if self.network:
            opinions += [self.network.faces(picture), self.network.people(picture)]
        elif self.model:
            found = self.model.finder(picture, [face.window for faces in opinions for face in faces])
            if isinstance(self.faces, Cascades):
                found = checked_for_faces(rgb, pooled([found]), self.faces)
            opinions.append(found)
        return pooled(opinions)

    def _parse(self, picture: Picture, window: Floats, hint: Body | None, confidence: float) -> Body:
        if self.model:
            weights = self.model.weights[int(hint is not None), int(self.local)]
            joints = hint.joints if hint else self.model.structure.parse(picture, window, None, weights)
            # A first opinion of the joints says better than any detector where the person stands, and how large.
            if hint or np.abs(relative(window_of(joints), window)).max() > WELL_PLACED:
                joints = self.model.structure.parse(picture, window_of(joints), hint, weights)
            return Body(joints, picture.holds(joints) * (hint.visible if hint else 1.0), confidence)
        if hint:
            return Body(hint.joints, hint.visible, confidence)
        return Body(in_pixels(AT_REST, window), np.zeros(N_JOINTS), confidence)


def _is_among(window: Floats, people: list[Body]) -> bool:
    return any(is_same_person(window, window_of(body.joints)) for body in people)


def _lies_on(window: Floats, body: Body) -> bool:
    x, y = in_units(window[:2], window_of(body.joints))
    return bool(abs(x) < 1.1 and -1.2 < y < 3.5)

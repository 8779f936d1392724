"""Everyone in a picture, each once: by a trained model, by the pretrained network, or by both."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from castlink.errors import CastlinkError
from castlink.files import StrPath
from castlink.models import Models
from castlink.pose.blazepose import BlazePose, load_blazepose
from castlink.pose.body import LEFT_ARM, N_JOINTS, RIGHT_ARM, Body, Floats
from castlink.pose.candidates import Candidate, checked_for_faces, face_candidates, face_detector, pooled
from castlink.pose.model import PoseModel, load_model
from castlink.pose.window import AT_REST, Picture, in_pixels, in_units, is_same_person, window_of
from castlink.video.analysis import read_picture
from castlink.video.cascades import Cascades
from castlink.video.faces import Detector
from castlink.video.picture import Image
from castlink.video.recognisers import YUNET

MOST_PEOPLE = 24
SMALLEST_SIDE = 24  # pixels: a smaller picture shows nobody
CASCADE_HEIGHT = 96  # pixels, at which only close-ups show; the finder suggests where to look for the rest
UNSEEN, SUREST = 0.1, 0.9  # what the network's chance of a person counts as, at the least and the most
EVEN_LIMB, LIMB_WEIGHT = -1.55, 0.15  # A stick with higher log odds speaks for a person, by logistic regression.
LIMBS_AGAINST, LIMBS_FOR = -1.0, 2.0  # the most that they add to the log odds; a real person's limbs may be hidden
CLEAR = 0.8  # An elbow and a wrist that the network sees this well are left where it puts them.
OVERLAID = 1.5  # log odds that count against a head lying on the torso of a surer person


@dataclass(frozen=True, slots=True, eq=False)
class Parser:
    model: PoseModel | None
    network: BlazePose | None
    faces: Detector | None
    local: bool = True  # whether the CRF uses its local parameters
    all_joints: bool = False  # whether it places even those that the network sees clearly

    @classmethod
    def load(
        cls,
        model: PoseModel | StrPath | None = None,
        *,
        pretrained: bool = True,
        local: bool = True,
        all_joints: bool = False,
        models: StrPath | None = None,
    ) -> "Parser":
        """With no model, the pretrained network works alone. Without `pretrained`, the model does."""
        source = Models.at(models)
        model = model if model is None or isinstance(model, PoseModel) else load_model(model)
        if model is None and not pretrained:
            raise CastlinkError("without the pretrained pose model, one from `castlink pose train` is needed")
        network = load_blazepose(source, is_needed=model is None) if pretrained else None
        faces = None if network and not source.file(YUNET) else face_detector(source, CASCADE_HEIGHT)
        return cls(model, network, faces, local, all_joints)

    @property
    def name(self) -> str:
        """Differs between parsers that would parse a given window differently."""
        crf = [f"{'local' if self.local else 'global'} CRF {self.model.checksum:08x}"] if self.model else []
        return (" with " if self.all_joints else " after ").join([*crf, "BlazePose"] if self.network else crf)

    def __call__(self, image: Image | StrPath) -> list[Body]:
        """The people in an RGB array or an image file, surest first."""
        rgb = image if isinstance(image, np.ndarray) else read_picture(image)
        if min(rgb.shape[:2]) < SMALLEST_SIDE:
            return []
        picture, people = Picture(rgb), list[Body]()
        for candidate in self._candidates(picture)[:MOST_PEOPLE]:
            odds = candidate.odds - OVERLAID * any(_lies_on(candidate.window, body) for body in people)
            if not _is_among(candidate.window, people) and (body := self._confirmed(picture, candidate.window, odds)):
                people += [] if _is_among(window_of(body.joints), people) else [body]
        return sorted(people, key=lambda body: -body.confidence)

    def at(self, picture: Picture, window: Floats) -> Body:
        """The body of somebody who is known to be in a window."""
        return self._completed(picture, window, self.network(picture, window) if self.network else None, 1.0)

    def _candidates(self, picture: Picture) -> list[Candidate]:
        opinions = [face_candidates(picture, self.faces)] if self.faces else []
        if self.network:
            opinions += [self.network.faces(picture), self.network.people(picture)]
        elif self.model:
            found = self.model.finder(picture, [face.window for faces in opinions for face in faces])
            if isinstance(self.faces, Cascades):
                found = checked_for_faces(picture, pooled([found]), self.faces)
            opinions.append(found)
        return pooled(opinions)

    def _confirmed(self, picture: Picture, window: Floats, odds: float) -> Body | None:
        """A candidate's body, if the finders' log odds and what parsing shows make a person likelier than not."""
        if self.network and odds + logit(SUREST) > 0:
            hint = self.network(picture, window)
            odds += logit(np.clip(hint.confidence if hint else 0, UNSEEN, SUREST))
            return self._completed(picture, window, hint, float(expit(odds))) if odds > 0 else None
        if not self.network and odds + LIMBS_FOR > 0:
            joints, limbs = self._infer(picture, window, None)
            odds += np.clip(LIMB_WEIGHT * (limbs - EVEN_LIMB).sum(), LIMBS_AGAINST, LIMBS_FOR)
            return Body(joints, 1.0 * picture.holds(joints), float(expit(odds))) if odds > 0 else None
        return None

    def _completed(self, picture: Picture, window: Floats, hint: Body | None, confidence: float) -> Body:
        """The network's body, with the CRF's joints where the network is in doubt."""
        if not hint:
            joints = self._infer(picture, window, None)[0] if self.model else in_pixels(AT_REST, window)
            return Body(joints, picture.holds(joints) * float(bool(self.model)), confidence)
        joints, is_open = hint.joints, np.full(N_JOINTS, self.all_joints)
        is_doubted = (hint.visible < CLEAR) & picture.holds(joints)  # Beyond the edge, the CRF sees no more.
        for forearm in (LEFT_ARM[1:], RIGHT_ARM[1:]):
            is_open[forearm] |= is_doubted[forearm].any()
        if self.model and is_open.any():
            # The network's joints say better than any detector where the person stands, and how large.
            joints = np.where(is_open[:, None], self._infer(picture, window_of(joints), hint)[0], joints)
        return Body(joints, picture.holds(joints) * hint.visible, confidence)

    def _infer(self, picture: Picture, window: Floats, hint: Body | None) -> tuple[Floats, Floats]:
        assert self.model
        weights = self.model.weights[int(hint is not None), int(self.local)]
        return self.model.structure.parse(picture, window, hint, weights)


def _is_among(window: Floats, people: list[Body]) -> bool:
    return any(is_same_person(window, window_of(body.joints)) for body in people)


def _lies_on(window: Floats, body: Body) -> bool:
    x, y = in_units(window[:2], window_of(body.joints))
    return bool(abs(x) < 1.1 and -1.2 < y < 3.5)

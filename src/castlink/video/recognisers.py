"""Choosing the face detector and embedder: the pretrained ones where they can be had."""

import logging
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from castlink.models import ModelFile, Models

if TYPE_CHECKING:
    from castlink.video.faces import Detector, Embedder

log = logging.getLogger(__name__)

YUNET = ModelFile(
    "opencv/face_detection_yunet",
    "face_detection_yunet_2023mar_int8bq.onnx",
    "49f000ec501fef24739071fc7e68267d32209045b6822c0c72dce1da25726f10",
)
SFACE = ModelFile(
    "opencv/face_recognition_sface",
    "face_recognition_sface_2021dec_int8bq.onnx",
    "fb143eea07838aa532d1c95df5f69899974ea0140e1fba05e94204be13ed74ee",
)


@dataclass(frozen=True, slots=True)
class FaceModels:
    """The files of the pretrained models. Without them, methods that need no download stand in."""

    yunet: Path | None = None
    sface: Path | None = None

    @property
    def names(self) -> dict[str, str]:
        """The model that does each job."""
        return {
            "face detection": Path(YUNET.filename).stem if self.yunet else "Haar cascades",
            "face recognition": Path(SFACE.filename).stem if self.sface else "eigenfaces",
        }

    def detector(self) -> "Detector":
        if self.yunet:
            from castlink.video.pretrained import YuNet

            return YuNet(self.yunet)
        from castlink.video.cascades import Cascades

        return Cascades()

    def embedder(self) -> "Embedder":
        if self.sface:
            from castlink.video.pretrained import SFace

            return SFace(self.sface)
        from castlink.video.eigenfaces import Eigenfaces

        return Eigenfaces()


def face_models(models: Models) -> FaceModels:
    """Find the pretrained face models, and warn if weaker methods must stand in. Loads nothing."""
    chosen = FaceModels(models.file(YUNET), models.file(SFACE))
    if missing := [model for model, path in [(YUNET, chosen.yunet), (SFACE, chosen.sface)] if path is None]:
        log.warning(
            "Using %s for faces, which is less accurate than the pretrained models. To get those, run again with a "
            "connection to huggingface.co, or give --models a folder that holds %s.",
            " and ".join(chosen.names.values()),
            " and ".join(model.filename for model in missing),
        )
    return chosen

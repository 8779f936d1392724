"""Which pretrained models are at hand, and how to get the rest."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from castlink.actions import detr
from castlink.audio import encoder as voices
from castlink.audio.whisper_weights import chosen_size
from castlink.errors import InputError
from castlink.extras import EXTRAS
from castlink.models import ModelFile, ModelFolder, Models
from castlink.pose import blazepose_files
from castlink.text.timing import encoder as sentences
from castlink.video.recognisers import SFACE, YUNET


@dataclass(frozen=True, slots=True)
class Stock:
    job: str
    source: str  # where it is published
    files: str  # its names in a folder of models
    otherwise: str  # what happens without it
    path: Path | None = None
    fault: str | None = None


def take_stock(models: Models) -> Iterator[Stock]:
    """Each model is checked against its checksum. One whose extra is not installed is never downloaded."""
    at_hand = Models(models.folder, download=False)
    of_extra = {extra.name: models if extra.installed else at_hand for extra in EXTRAS}
    yield _stock("Finding faces", YUNET, "Haar cascades stand in", partial(models.file, YUNET))
    yield _stock(
        "Telling faces apart", SFACE, "eigenfaces stand in, and galleries hold no faces", partial(models.file, SFACE)
    )
    yield _stock("Voices", voices.ENCODER, "voices are not used", partial(voices.find_voice_model, models))
    yield _folder("Words from speech", chosen_size(models), "a script needs subtitles", of_extra["whisper"])
    yield _folder(
        "Text across languages", sentences.MODEL, "subtitles must be in the script's language", of_extra["multilingual"]
    )
    yield _folder("Finding objects", detr.MODEL, "actions are placed without them", of_extra["objects"])
    yield _checked(
        Stock(
            "Parsing bodies",
            f"in the wheel {blazepose_files.WHEEL}",
            ", ".join(blazepose_files.FILES),
            'a model from "castlink pose train" is needed, and works alone',
        ),
        partial(blazepose_files.find_blazepose, models),
    )


def _folder(job: str, model: ModelFolder, otherwise: str, models: Models) -> Stock:
    return _stock(job, model, otherwise, partial(models.directory, model))


def _stock(job: str, model: ModelFile | ModelFolder, otherwise: str, find: Callable[[], Path | None]) -> Stock:
    return _checked(Stock(job, f"huggingface.co/{model.repository}", model.name, otherwise), find)


def _checked(stock: Stock, find: Callable[[], Path | None]) -> Stock:
    try:
        return replace(stock, path=find())
    except InputError as error:
        return replace(stock, fault=str(error))

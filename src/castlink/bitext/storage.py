"""Saving and loading an aligner's model. Only the kind of model that a file holds is imported."""

from typing import get_args

from castlink.bitext.archive import Archive
from castlink.bitext.choices import ModelName
from castlink.bitext.model import Model
from castlink.files import StrPath

ARCHIVE = Archive("aligner", 1)


def save(folder: StrPath, name: ModelName, model: Model) -> None:
    ARCHIVE.save(folder, {"model": name, "words": model.words}, model.arrays())


def load(folder: StrPath) -> tuple[ModelName, Model]:
    with ARCHIVE.open(folder) as (header, stored):
        name, (source, target) = header["model"], header["words"]
        stored.require(name in get_args(ModelName) and {*map(type, source), *map(type, target)} == {str})
        model: Model
        if name == "agreement":
            from castlink.bitext.agreement.model import AgreementModel

            model = AgreementModel.restore((source, target), stored)
        else:
            from castlink.bitext.classic.model import ClassicModel

            model = ClassicModel.restore(name, (source, target), stored)
        if "matching" in stored:
            from castlink.bitext.supervised.model import SupervisedModel

            model = SupervisedModel.restore(model, stored)
        return name, model

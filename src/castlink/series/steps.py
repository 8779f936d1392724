"""The two steps of each episode, as any worker runs them: study it alone, then name it with what all have learned.

Workers share nothing but files, and a step that is done twice does no harm.
"""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from castlink.corrections import Rename, read_corrections
from castlink.errors import InputError
from castlink.gallery import Gallery, load_gallery
from castlink.pipeline.cache import read_entry, write_entry
from castlink.pipeline.folder import writing_to
from castlink.pipeline.known.introducing import introduce
from castlink.pipeline.known.learning import learn
from castlink.pipeline.known.pooling import Roster
from castlink.pipeline.material import Material
from castlink.pipeline.output import finish
from castlink.pipeline.solving import solve_material
from castlink.pipeline.stages import gather, read_inputs
from castlink.series.record import Summary, summarise
from castlink.series.tasks import ALONE_FILE, LEARNED_FILE, Task

WAIT = 10.0  # seconds, for a correction that is being saved


def study(task: Task) -> Roster:
    """Read the episode's files, unless that is done, and keep what it has to teach."""
    job, out = task.job, task.out
    inputs = None if task.read.recall(job.models) else read_inputs(job)
    with writing_to(out, WAIT):
        corrections = read_corrections(out)
        material = None if inputs else read_entry(out / ALONE_FILE, Material)
        if material is None:
            material = replace(gather(job, inputs or read_inputs(job)), title=out.name)
            write_entry(out / ALONE_FILE, material)
            task.read.save(True, job.models.missed)
        roster, gallery = learn(material, solve_material(material, corrections), corrections)
        gallery.save(out / LEARNED_FILE)
        return task.studied.save(roster, job.models.missed)


def complete(task: Task) -> Summary:
    """An episode is not shown its own faces, which would only confirm its guesses."""
    out, gallery = task.out, _gallery(task.gallery, task.gallery_key)
    others = replace(gallery, sightings=tuple(one for one in gallery.sightings if one.source != out.name))
    with writing_to(out, WAIT):
        if (material := read_entry(out / ALONE_FILE, Material)) is None:
            (out / ALONE_FILE).unlink(missing_ok=True)
            raise InputError(out / ALONE_FILE, "this file of the cache was damaged; run the same command again")
        # What the user renamed here is left to their correction, so that undoing it takes effect at once.
        renamed = [correction.old for correction in read_corrections(out) if isinstance(correction, Rename)]
        result = finish(introduce(material, others, rename_except=[*renamed, *material.listed]), out)
        return task.completed.save(summarise(result, gallery.cast.columns))


@lru_cache(maxsize=1)
def _gallery(path: Path, key: str) -> Gallery:
    return load_gallery(path)

"""From a folder of episodes to a result for each, one gallery and an index."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from castlink.errors import CastlinkError, InputError, explain
from castlink.files import StrPath, write_file
from castlink.gallery import GALLERY_FILE, Gallery, gallery_path, load_gallery
from castlink.hardware import cores
from castlink.models import Models
from castlink.pipeline.cache import digest
from castlink.pipeline.folder import CACHE_FOLDER, check_output, writing_to
from castlink.pipeline.known.pooling import Roster, pool
from castlink.pipeline.request import Job, check_method, optional_path, window_between
from castlink.pipeline.stamps import Stamp, corrections_key, job_key
from castlink.progress import progress_bar
from castlink.result import PAGE_FILE, SERIES_FILE
from castlink.series.index import render_index
from castlink.series.pairing import EpisodeFiles, Pairing, pair
from castlink.series.record import Series, SeriesEpisode, Summary, load_series
from castlink.series.tasks import LEARNED_FILE, Task
from castlink.series.workers import Failure, Runner, cluster, local_processes, run_here

SEEDS_FILE = Path(CACHE_FOLDER, "seeds.json")  # the gallery and the portraits that the user brought
MOST_WORKERS = 8  # by default, which keeps tracks files under 2 GB
MOST_VIDEOS = 4  # each takes several threads, and up to 1.5 GB


def name_series(
    folder: StrPath,
    out: StrPath,
    *,
    cast: StrPath | None = None,
    gallery: StrPath | None = None,
    portraits: StrPath | None = None,
    method: str = "mixture",
    models: StrPath | None = None,
    start: float | None = None,
    end: float | None = None,
    subtitle_track: int | str | None = None,
    audio_track: int | str | None = None,
    sync: bool = True,
    voices: bool = True,
    workers: int | None = None,
    scheduler: str | None = None,
    on_pairing: Callable[[Pairing], object] | None = None,
) -> Series:
    """Name all the episodes in a folder. The arguments are those of `castlink name FOLDER`.

    An episode that cannot be done raises nothing: it is among the result's `failures`, and the others finish.
    """
    folder, out = Path(folder), Path(out)
    common = Job(
        cast=optional_path(cast),
        gallery=None if gallery is None else gallery_path(gallery),
        portraits=optional_path(portraits),
        out=out,
        method=method.lower(),
        models=Models.at(models),
        window=window_between(start, end),
        subtitle_track=subtitle_track,
        audio_track=audio_track,
        sync=sync,
        voices=voices,
        in_series=True,
    )
    common.check_files()
    if out.resolve() == folder.resolve():
        raise InputError(out, "the results need a folder of their own, which may lie within this one")
    check_output(out, common.files, series=True)
    pairing = pair(folder, _earlier_names(out), ignore=[out, *common.files])
    if pairing.cast and not common.cast:
        common = replace(common, cast=folder / pairing.cast)
    if on_pairing:
        on_pairing(pairing)

    outcomes: dict[str, Any] = {}
    tasks = list(_tasks(folder, pairing, common, outcomes))
    seeded = Stamp(out, "seeds", job_key(common), (SEEDS_FILE,), bool)
    seeds = None if seeded.recall(common.models) else _read_common_files(common)
    runner = _runner(tasks, workers, scheduler)
    with runner as run, writing_to(out):
        if seeds:
            seeds.save(out / SEEDS_FILE)
            seeded.save(True, common.models.missed)
        _step(run, "study", "Reading episodes", tasks, lambda task: task.studied, outcomes)
        tasks = [task for task in tasks if not isinstance(outcomes[task.out.name], Failure)]
        gallery_key = _pool(common, seeded.key, tasks, [outcomes[task.out.name] for task in tasks])
        tasks = [replace(task, gallery_key=gallery_key) for task in tasks]
        _step(run, "complete", "Naming episodes", tasks, lambda task: task.completed, outcomes)
        episodes = tuple(_record(files, outcomes[files.name]) for files in pairing.episodes)
        series = Series(title=folder.resolve().name, episodes=episodes)
        series.save(out)
        write_file(out / PAGE_FILE, render_index(series))
    return series


def _earlier_names(out: Path) -> dict[str, str]:
    """A result's folder holds the user's corrections, so it must not change its name when another episode comes."""
    episodes = load_series(out).episodes if (out / SERIES_FILE).is_file() else ()
    return {one.files.paths[0]: one.name for one in episodes if one.files.paths and _is_folder_name(one.name)}


def _is_folder_name(name: str) -> bool:
    return Path(name).name == name and name not in ("", "..")


def _tasks(folder: Path, pairing: Pairing, common: Job, outcomes: dict[str, Any]) -> Iterator[Task]:
    """With absolute paths, since a worker may run elsewhere."""
    assert common.out
    models = replace(common.models, folder=common.models.folder and common.models.folder.absolute())
    for files in pairing.episodes:
        paths = (files.video, files.tracks, files.script, files.subtitles)
        video, tracks, script, subtitles = (folder.absolute() / path if path else None for path in paths)
        out = common.out.absolute() / files.name
        job = replace(common, video=video, tracks=tracks, script=script, subtitles=subtitles, out=out, models=models)
        job = replace(job, cast=job.cast and job.cast.absolute(), gallery=None, portraits=None)
        try:
            job.check_files()
            check_output(out, job.files)
            yield Task(job, job_key(job), corrections_key(out))
        except (CastlinkError, OSError) as error:
            outcomes[files.name] = Failure(explain(error))


def _read_common_files(common: Job) -> Gallery:
    """Refuse what would fail in every episode, and give the gallery that the user brought."""
    from castlink.pipeline.known.collecting import collect_gallery
    from castlink.text.cast import read_cast

    if common.cast:
        read_cast(common.cast)
    seeds = Gallery()
    if common.gallery or common.portraits:
        seeds = collect_gallery(filter(None, [common.gallery]), portraits=common.portraits, models=common.models)
    check_method(common.method)
    return seeds


def _runner(tasks: Sequence[Task], workers: int | None, scheduler: str | None) -> AbstractContextManager[Runner]:
    if scheduler:
        return cluster(scheduler)
    if workers is None:
        workers = min(cores(), MOST_VIDEOS if any(task.job.video for task in tasks) else MOST_WORKERS)
    return local_processes(min(workers, len(tasks))) if min(workers, len(tasks)) > 1 else nullcontext(run_here)


def _step(
    run: Runner, step: str, title: str, tasks: Sequence[Task], stamp: Callable[[Task], Stamp], outcomes: dict[str, Any]
) -> None:
    """Do the step for the episodes that lack it, the largest first, so that no worker is left alone at the end."""
    outcomes.update({task.out.name: stamp(task).recall(task.job.models) for task in tasks})
    due = [task for task in tasks if outcomes[task.out.name] is None]
    due.sort(key=lambda task: -sum(path.stat().st_size for path in task.job.files if path.exists()))
    with progress_bar(title, len(due)) as bar:
        for task, outcome in run(step, due):
            outcomes[task.out.name] = outcome
            bar.update()


def _pool(common: Job, seeds_key: str, tasks: Sequence[Task], rosters: Sequence[Roster]) -> str:
    """Write the series' gallery, unless it is up to date, and give a key of its content."""
    out = common.out
    assert out
    learned = [task.out.relative_to(out.absolute()) / LEARNED_FILE for task in tasks]
    stamp = Stamp(out, "pooled", digest((seeds_key, list(map(str, learned)))), (GALLERY_FILE, *learned), str)
    if key := stamp.recall(common.models):
        return key
    seeds = load_gallery(out / SEEDS_FILE)
    if rosters and not any(seeds.suits(roster.face_model, roster.face_length) for roster in rosters):
        cause = "its faces come from another model than the episodes', and cannot be compared with them"
        raise InputError(common.gallery or common.portraits or "", cause)
    gallery = pool([Roster.of(seeds), *rosters], chain([seeds], (load_gallery(out / path) for path in learned)))
    gallery.save(out / GALLERY_FILE)
    return stamp.save(digest((out / GALLERY_FILE).read_bytes()))


def _record(files: EpisodeFiles, outcome: Summary | Failure) -> SeriesEpisode:
    if isinstance(outcome, Failure):
        return SeriesEpisode(files.name, files, error=outcome.cause)
    return SeriesEpisode(files.name, files, summary=outcome)

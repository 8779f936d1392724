"""`castlink pose`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from castlink.cli.options import JsonOption, ModelsOption, ResultsArgument
from castlink.errors import InputError

if TYPE_CHECKING:
    from castlink.pose import Parser

app = typer.Typer(help="Parse bodies: head, torso and arms.", no_args_is_help=True)

PRETRAINED = "pretrained"
MODEL_HELP = f'A file from "castlink pose train", or "{PRETRAINED}" for the pretrained network alone.'
Model = Annotated[str, typer.Argument(metavar="MODEL", help=MODEL_HELP)]
Folder = Annotated[Path, typer.Argument(metavar="FOLDER", help="A folder with images/ and sticks.csv.")]
Pretrained = Annotated[bool, typer.Option(help="Use the pretrained network beside the model.")]
Local = Annotated[bool, typer.Option(help="Adapt the CRF to each person through similar training examples.")]
AllJoints = Annotated[
    bool, typer.Option("--all-joints", help="Let the CRF place every joint, not only the arms that the network doubts.")
]


@app.command()
def train(
    folder: Folder,
    output: Annotated[Path, typer.Option("-o", "--out", metavar="MODEL", help="The file to write.")],
    effort: Annotated[float, typer.Option(min=0.01, max=10, help="How long to train, against the usual.")] = 1.0,
    pretrained: Pretrained = True,
    models: ModelsOption = None,
) -> None:
    """Train a body parser on pictures marked with sticks."""
    from castlink import pose

    model = pose.train(folder, out=output, effort=effort, pretrained=pretrained, models=models)
    typer.echo(f"Wrote {output}, trained on {model.n_people} people", err=True)


@app.command()
def predict(
    model: Model,
    images: Annotated[list[str], typer.Argument(metavar="IMAGE...", help="Pictures, or folders of them.")],
    as_json: JsonOption = False,
    draw: Annotated[Path | None, typer.Option(metavar="DIR", help="Write the pictures with their sticks.")] = None,
    pretrained: Pretrained = True,
    local: Local = True,
    all_joints: AllJoints = False,
    models: ModelsOption = None,
) -> None:
    """Find everyone in some pictures, and parse their bodies."""
    from castlink.pose import prediction

    files = prediction.image_files(images)
    parser = _parser(model, models, pretrained, local, all_joints)
    found = list(zip(files, prediction.predict(parser, files, draw), strict=True))
    if as_json:
        typer.echo(json.dumps([{"image": file, "people": [one.to_json() for one in people]} for file, people in found]))
        return
    for file, people in found:
        heads = ", ".join("({:.0f}, {:.0f})".format(*body.sticks[0].mean(axis=0)) for body in people)
        typer.echo(f"{file}: {len(people)} found, with heads at {heads}" if people else f"{file}: nobody")


@app.command()
def evaluate(
    model: Model,
    folder: Folder,
    as_json: JsonOption = False,
    pretrained: Pretrained = True,
    local: Local = True,
    all_joints: AllJoints = False,
    models: ModelsOption = None,
) -> None:
    """Score a parser by PCP on a folder's test split."""
    from dataclasses import asdict

    from castlink.evaluate.pose import score_poses
    from castlink.pose.prediction import predict
    from castlink.pose.sticks import STICKS_FILE, read_sticks

    if not (marked := [person for person in read_sticks(folder) if person.split == "test"]):
        raise InputError(folder / STICKS_FILE, 'no row has "test" in a column "split"')
    images = list(dict.fromkeys(person.image for person in marked))
    parser = _parser(model, models, pretrained, local, all_joints)
    found = dict(zip(images, predict(parser, images), strict=True))
    scores = score_poses(marked, found.__getitem__)
    shares = {"detected": scores.detected, "loose PCP": scores.loose, "strict PCP": scores.strict, **scores.parts}
    typer.echo(json.dumps(asdict(scores)) if as_json else "\n".join(f"{k:16}{v:7.1%}" for k, v in shares.items()))


@app.command()
def tracks(
    results: ResultsArgument,
    model: Annotated[str, typer.Option("--model", metavar="MODEL", help=MODEL_HELP)] = PRETRAINED,
    pretrained: Pretrained = True,
    local: Local = True,
    all_joints: AllJoints = False,
    models: ModelsOption = None,
) -> None:
    """Parse and smooth the body under each named face track, into OUT/poses.json."""
    from castlink.actions import result_folders
    from castlink.pipeline.posing import track_poses
    from castlink.result import POSES_FILE

    folders, parser = result_folders(results), _parser(model, models, pretrained, local, all_joints)
    for folder in folders:
        found = track_poses(folder, parser)
        count = sum(len(track.times) for track in found)
        typer.echo(f"Wrote {folder / POSES_FILE}: {count} poses along {len(found)} tracks", err=True)


@app.command()
def actions(results: ResultsArgument) -> None:
    """Learn the frequent verbs from the tracks' poses, to sharpen their windows and find them where no script does."""
    from castlink.actions.articulated import FEWEST
    from castlink.pipeline.posing import learn_verbs

    verdicts, sightings = learn_verbs(results)
    for verdict in verdicts:
        outcome = "used" if verdict.is_used else "not used: poses do not tell it apart"
        typer.echo(f"{verdict.lemma:14}{verdict.examples:5} examples  skill {verdict.skill:.2f}  {outcome}")
    if not verdicts:
        typer.echo(f"No verb is done {FEWEST} times by somebody on screen; give more results at once.", err=True)
    for folder, seen in sightings.items():
        untold = sum(sighting.key is None for sighting in seen)
        typer.echo(f"{folder}: {len(seen) - untold} windows sharpened, {untold} unscripted actions found", err=True)


def _parser(model: str, models: Path | None, pretrained: bool, local: bool, all_joints: bool) -> "Parser":
    from castlink.pose import Parser

    file = None if model == PRETRAINED and not Path(model).is_file() else model
    return Parser.load(file, pretrained=pretrained, local=local, all_joints=all_joints, models=models)

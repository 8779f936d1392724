"""`castlink demo`."""

from pathlib import Path

import typer

from castlink.cli.options import ModelsOption, OutOption

app = typer.Typer()


@app.command()
def demo(
    out: OutOption = Path("castlink-demo"),
    models: ModelsOption = None,
) -> None:
    """Make a short scene and name its people. Nothing is downloaded."""
    from castlink.cli.summary import summarise
    from castlink.demo import make_scene
    from castlink.models import Models
    from castlink.pipeline.job import run
    from castlink.pipeline.request import Job

    found = Models.at(models, download=False)
    video, script, subtitles = make_scene(out / "scene")
    print(summarise(run(Job(video=video, script=script, subtitles=subtitles, out=out, models=found)), out))

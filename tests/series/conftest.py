import pytest
from sample_episode import make_episode


@pytest.fixture
def show(tmp_path):
    """Adds an episode to the folder `show.folder`, with only the given kinds of file."""

    def add(number, kinds=("tracks", "script", "subtitles"), **settings):
        episode = make_episode(tmp_path / f"made {number}", seed=number, series=0, scenes=4, **settings)
        add.folder.mkdir(exist_ok=True)
        for kind in kinds:
            path = episode.files[kind]
            episode.files[kind] = path.rename(add.folder / f"Шоу S01E{number:02}{path.suffix}")
        return episode

    add.folder, add.out = tmp_path / "my show", tmp_path / "out put"
    add.result = lambda number: add.out / f"Шоу S01E{number:02}"
    return add

import pytest

from castlink.errors import InputError
from castlink.series.pairing import pair


def paired(folder, *names, **settings):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    pairing = pair(folder, **settings)
    return {episode.name: episode.paths for episode in pairing.episodes}, pairing


@pytest.mark.parametrize(
    "files",
    [
        {"a": ["a.mp4", "a.txt", "a.srt"], "b": ["b.MKV", "B script.PDF", "b.en.vtt"]},
        {"X.S01E02.1920x1080": ["X.S01E02.1920x1080.mkv", "scripts/1x02 Pilot.txt", "subs/x s1 e2.srt"]},
        {"e1": ["e1.jsonl.gz", "e1.txt"], "e10": ["e10.jsonl", "e10.txt"]},
        {"one": ["one/tracks.jsonl.gz", "one/script.txt", "one/subtitles.srt"], "two": ["two/video.webm"]},
        {"film": ["film.mp4", "film.jsonl", "film.srt"]},
        {"Season 1 01": ["Season 1/01.mp4", "S01E01.txt"], "Season 2 01": ["Season 2/01.mp4", "S02E01.txt"]},
        {"Café": ["Café.mp4", "Cafe\u0301.srt"]},
    ],
)
def test_files_find_their_episode(tmp_path, files):
    found, pairing = paired(tmp_path, *(path for paths in files.values() for path in paths))
    assert found == files
    assert not pairing.unused


def test_english_and_whole_subtitles_win_and_the_rest_are_reported(tmp_path):
    found, pairing = paired(tmp_path, "a.mp4", "a.de.srt", "a.en.forced.srt", "a.en.srt", "notes.txt", "cast.csv")
    assert found == {"a": ["a.mp4", "a.en.srt"]}
    assert set(pairing.unused) == {"a.de.srt", "a.en.forced.srt", "notes.txt"}
    assert pairing.cast == "cast.csv"


def test_a_file_that_fits_two_seasons_fits_neither(tmp_path):
    _, pairing = paired(tmp_path, "S01E02.mp4", "S02E02.mp4", "Episode 2.txt")
    assert pairing.unused == ("Episode 2.txt",)


def test_an_episode_never_takes_the_name_of_the_series_own_files(tmp_path):
    found, _ = paired(tmp_path, "cache.mp4", "index.html.mp4", "A.mp4", "a.mkv")
    assert len({name.casefold() for name in found} - {"cache", "index.html"}) == 4


def test_an_episode_keeps_its_folder_when_a_namesake_comes(tmp_path):
    found, _ = paired(tmp_path, "one/pilot.mp4", "two/pilot.mp4", earlier={"two/pilot.mp4": "pilot"})
    assert found == {"one pilot": ["one/pilot.mp4"], "pilot": ["two/pilot.mp4"]}


def test_a_folder_without_episodes_is_refused(tmp_path):
    with pytest.raises(InputError, match="holds no video"):
        paired(tmp_path, "a.txt", ".hidden.mp4")

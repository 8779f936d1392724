import shutil
from importlib.resources import files

import pytest
from PIL import Image, ImageOps

import castlink as library
from castlink import video
from castlink.errors import InputError

FACES = {"Vance": ("collins.jpg", (90, 20, 370, 300)), "Marlow": ("hopper.jpg", (90, 40, 430, 380))}


def photograph(path, *people):
    picture = Image.new("RGB", (280 * len(people), 280))
    for place, name in enumerate(people):
        face = Image.open(files("castlink.demo") / FACES[name][0]).crop(FACES[name][1]).resize((280, 280))
        picture.paste(ImageOps.mirror(face) if place else face, (280 * place, 0))
    path.parent.mkdir(parents=True, exist_ok=True)
    picture.save(path)


def named(result):
    found = {}
    for track in result.tracks:
        found.setdefault(track.picture.rpartition("album/")[2], []).append(track.name)
    return found


@pytest.fixture
def album(tmp_path):
    shots = {"1.jpg": ["Vance"], "2.jpg": ["Marlow", "Vance"], "more/2.jpg": ["Vance", "Marlow"], "4.png": ["Marlow"]}
    for name, people in shots.items():
        photograph(tmp_path / "album" / name, *people)
    (tmp_path / "captions.csv").write_text(
        "file,caption\n1.jpg,Commander Vance in Houston.\n2.jpg,Vance meets Admiral Marlow.\n"
        "more/2.jpg,Marlow and Vance again.\n4.png,Marlow after talking to Vance.\n"
    )
    return tmp_path / "album", tmp_path / "captions.csv", shots


def test_the_command_names_faces_and_reports_a_broken_picture(album, castlink, models):
    folder, captions, shots = album
    (folder / "broken.jpg").write_bytes(b"not a picture")
    done = castlink("photos", folder, "--captions", captions, "-o", folder / "out", "--models", models.folder)
    assert done.returncode == 0 and "broken.jpg" in done.stderr
    assert {
        f"{path.removeprefix('../')}": names for path, names in named(library.load(folder / "out")).items()
    } == shots
    assert "Admiral" in (folder / "out" / "index.html").read_text("utf-8")


@pytest.mark.parametrize(
    "caption",
    ["Vance (R) meets Marlow.", "Vance and Marlow, left, talk.", "Right to left: Vance, Marlow", "Marlow, Vance (L-R)"],
)
def test_a_caption_may_say_who_stands_where(tmp_path, models, caption):
    photograph(tmp_path / "album" / "1.jpg", "Marlow", "Vance")
    (tmp_path / "captions.txt").write_text(f"1.jpg\t{caption}")
    result = library.name_photos(tmp_path / "album", tmp_path / "captions.txt", models=models.folder)
    assert [(track.name, track.confidence > 0.7) for track in result.tracks] == [("Marlow", True), ("Vance", True)]


def test_a_new_picture_keeps_the_corrections_and_the_others_faces(album, models, tmp_path, monkeypatch):
    folder, captions, _ = album
    settings = {"out": tmp_path / "out", "models": models.folder}
    result = library.name_photos(folder, captions, **settings)
    library.Review(tmp_path / "out").name_tracks([result.tracks[-1].id], "Eve")
    shutil.copy(folder / "1.jpg", folder / "0.jpg")
    looked, real = [], video.faces_in_picture
    monkeypatch.setattr(video, "faces_in_picture", lambda path, models: looked.append(path.name) or real(path, models))
    found = named(library.name_photos(folder, captions, **settings))
    assert looked == ["0.jpg"]
    assert found["more/2.jpg"] == ["Vance", "Eve"] and found["0.jpg"] == ["Vance"]


def test_portraits_name_pictures_that_have_no_captions(album, models, tmp_path, caplog):
    folder, _, shots = album
    with pytest.raises(InputError, match="give --captions"):
        library.name_photos(folder, models=models.folder)
    photograph(tmp_path / "known" / "vance_2.jpg", "Vance")
    photograph(tmp_path / "known" / "Marlow" / "a.jpg", "Marlow")
    photograph(tmp_path / "known" / "Both.jpg", "Marlow", "Vance")
    assert named(library.name_photos(folder, portraits=tmp_path / "known", models=models.folder)) == shots
    assert "Both.jpg: it shows more than one face" in caplog.text

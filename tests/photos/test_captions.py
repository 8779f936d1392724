import json
from pathlib import PurePath

import pytest
from PIL import Image

from castlink.cast import Cast, Person
from castlink.errors import InputError
from castlink.photos.captions import embedded_caption, read_captions
from castlink.photos.names import find_names

PICTURES = [PurePath("a.jpg"), PurePath("trip/B.PNG")]
CAPTIONS = dict(zip(PICTURES, ["Zoë, left, and Ben", "Ben"], strict=True))
RECORDS = [{"file_name": "a.jpg", "text": "Zoë, left, and Ben"}, {"file_name": "trip/B.PNG", "text": "Ben"}]


def read(tmp_path, text, pictures=PICTURES, encoding="utf-8"):
    (tmp_path / "captions").write_text(text, encoding)
    return read_captions(tmp_path / "captions", pictures)


@pytest.mark.parametrize(
    "text",
    [
        'file,caption\na.jpg,"Zoë, left, and Ben"\ntrip/B.PNG,Ben\n',
        "Our album\n\nCaption;Image\nZoë, left, and Ben;C:\\photos\\A.JPG\nBen;b\n",
        "a.jpg,Zoë, left, and Ben\n./trip/B.PNG,Ben\n",
        "a.jpg\tZoë, left, and Ben\nb.png\tBen\n",
        "a.jpg: Zoë, left, and Ben\nb.png: Ben\n",
        json.dumps(RECORDS, indent=2),
        "\n".join(map(json.dumps, RECORDS)),
        json.dumps({"a.jpg": "Zoë, left, and Ben", "B.PNG": "Ben"}),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_captions_read_alike_in_any_form(tmp_path, text, encoding):
    assert read(tmp_path, text, encoding=encoding) == CAPTIONS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Just some words.", "columns file and caption"),
        ("file,caption\nother.jpg,Ben", 'none of the folder\'s pictures, but "other.jpg"'),
        ('[{"file": "a.jpg"}]', "is missing"),
        ('{"a.jpg": "Ben"', "JSON"),
        ("[1]", "expected records"),
        ("file,caption\na.jpg," + "word " * 2000, "line 2: this caption is over the limit"),
    ],
    ids=lambda text: text[:20],
)
def test_bad_captions_are_refused(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, text)


def test_a_file_name_that_two_folders_have_needs_its_path(tmp_path):
    pictures = [PurePath("x/1.jpg"), PurePath("y/1.jpg")]
    assert read(tmp_path, "y/1.jpg,Ben", pictures) == {pictures[1]: "Ben"}
    with pytest.raises(InputError, match="give its whole path"):
        read(tmp_path, "1.jpg,Ben", pictures)


XMP = """<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:description><rdf:Alt>
<rdf:li xml:lang="x-default">Zoë &amp; Ben</rdf:li></rdf:Alt></dc:description></rdf:Description>
</rdf:RDF></x:xmpmeta>"""


@pytest.mark.parametrize(
    ("description", "xmp", "caption"),
    [
        ("Zoë waves".encode(), "", "Zoë waves"),
        ("Zoë waves".encode("cp1252"), "", "Zoë waves"),
        (b"OLYMPUS DIGITAL CAMERA   ", "", ""),
        (b"OLYMPUS DIGITAL CAMERA   ", XMP, "Zoë & Ben"),
        (b"BEN WAVES", XMP[:-20], "BEN WAVES"),
    ],
    ids=["UTF-8", "Windows", "camera's stamp", "XMP", "damaged XMP"],
)
@pytest.mark.parametrize("name", ["a.jpg", "a.webp"])
def test_a_picture_may_carry_its_own_caption(tmp_path, name, description, xmp, caption):
    exif = Image.Exif()
    exif[270], exif[271] = description, "OLYMPUS IMAGING CORP."
    Image.new("RGB", (8, 8)).save(tmp_path / name, exif=exif, xmp=xmp.encode())
    assert embedded_caption(tmp_path / name) == caption


NEWS = {
    "U.S. President Ada B. Stone (L) greets British Prime Minister Tom Okafor at the White House in Washington, "
    "March 26, 2003. REUTERS/Kevin Lamp": ["Ada B. Stone", "Tom Okafor"],
    "Stone and Okafor talk in Camp David. (AP Photo/Ron Edwards)": ["Ada B. Stone"],
    "Actress Ruth Okafor leaves Beverly Hills Superior Court on Monday. Okafor said nothing.": ["Ruth Okafor"] * 2,
    "Norway's Chancellor Gerhard van Dorp and Hu Lintao of China. Photo by Jane Doe": ["Gerhard van Dorp", "Hu Lintao"],
    "Looking tired, Zorbek laughs at Ruth, a NASA pilot.": ["Zorbek", "Ruth Okafor"],
    "TOM OKAFOR and his mother": ["Tom Okafor"],
    "Sunset over the harbour.": [],
}


def test_people_are_told_from_places_bodies_and_credits():
    _, found = find_names(list(NEWS))
    assert [[naming.name for naming in own] for own in found] == list(NEWS.values())


def test_captions_in_capitals_name_people_too():
    captions = ["RUTH STONE (L) GREETS TOM B. OKAFOR AT A PARTY IN WASHINGTON.", "A ROSE GARDEN IN MAY"]
    _, (people, nobody) = find_names(captions)
    assert [(one.name, captions[0][slice(*one.span)]) for one in people] == [
        ("Ruth Stone", "RUTH STONE"),
        ("Tom B. Okafor", "TOM B. OKAFOR"),
    ]
    assert nobody == []


def test_a_cast_list_chooses_the_people():
    listed = Cast((Person("Ada Stone", ("The Boss",)), Person("Data"), Person("Zorbek")))
    _, found = find_names(["Data, Tom Okafor and the boss read data with zorbek.", "Ms. Stone's dog"], listed)
    assert [[naming.name for naming in own] for own in found] == [["Data", "Ada Stone", "Zorbek"], ["Ada Stone"]]


def test_json_may_have_a_null_caption_and_stray_control_characters(tmp_path):
    (path := tmp_path / "captions.json").write_text(
        '[{"file": "1.jpg", "caption": null}, {"file": "2.jpg", "caption": "Ada waves.\\u0000"}]'
    )
    assert list(read_captions(path, [PurePath("1.jpg"), PurePath("2.jpg")]).values()) == ["", "Ada waves."]

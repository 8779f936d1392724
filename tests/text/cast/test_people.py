import pytest

from castlink.cast import Cast, Person
from castlink.text.cast import Clues, find_person, gather_cast, gender_of_name, natural_case, parse_label


def gather(labels, descriptions=(), listed=None):
    turns = [parse_label(label).names for label in labels]
    return gather_cast(Clues(turns, list(descriptions), [], " ".join([*labels, *descriptions])), listed)


@pytest.mark.parametrize(
    "labels",
    [
        ["DR. RUTH OKAFOR", "RUTH", "Okafor", "DOCTOR OKAFOR"],
        ["MRS OKAFOR", "Mrs. Okafor (cont'd)"],
        ["COP 1", "COP #1", "FIRST COP", "Cop One"],
        ["THE BOY", "BOY"],
        ["OSCAR"] * 10 + ["OSACR"],
        ["OSCAR", "OSC AR"],
        ["RUTH", "EvilRUTH"] * 9,
        ["ZOË", "ZOE"],
    ],
)
def test_one_person(labels):
    assert len(gather(labels)[0]) == 1


@pytest.mark.parametrize(
    "labels",
    [
        ["MR. OKAFOR", "MRS. OKAFOR"],
        ["OKAFOR", "MRS. OKAFOR"],
        ["RUTH OKAFOR", "MRS. OKAFOR"],
        ["COP 1"] * 20 + ["COP 2"],
        ["COP", "COP 2"],
        ["AGENT K"] * 20 + ["AGENT J"],
        ["RUTH", "YOUNG RUTH"],
        ["RUTH", "RUTH'S MOTHER"],
        ["MAN", "TALL MAN"],
        ["DOCTOR", "DR. OKAFOR"],
        ["MARIA"] * 20 + ["MARIO"],
        ["HOLT", "PROFESSOR HOLT"] * 4,
    ],
)
def test_two_people(labels):
    assert len(gather(labels)[0]) == 2


def test_a_family_name_is_given_to_no_one_of_the_family():
    assert len(gather(["RUTH OKAFOR", "TOM OKAFOR", "OKAFOR"])[0]) == 3


def test_a_doctor_among_her_relations():
    _, names = gather(["DR. RUTH OKAFOR", "RUTH", "Okafor", "MR. OKAFOR", "MRS. OKAFOR"])
    assert list(names.values()) == ["Dr. Ruth Okafor"] * 3 + ["Mr. Okafor", "Mrs. Okafor"]


def test_a_description_joins_first_name_and_surname():
    cast, _ = gather(["RUTH", "RUTH", "OKAFOR"], ["At the desk sits DR. RUTH OKAFOR, 50."])
    assert cast.people == (Person("Ruth", ("Dr. Ruth Okafor", "Okafor"), "female"),)


def test_a_verb_in_capitals_is_no_surname():
    assert gather(["RUTH"], ["RUTH SCREAMS, then RUTH DUCKS."])[0].people[0].aliases == ()


def test_two_labels_run_together_do_not_join_their_people():
    assert {"Ruth", "Holt"} <= set(gather(["RUTH"] * 20 + ["IVO"] + ["HOLT"] * 20 + ["RUTH HOLT"])[0].names)


def test_abbreviated_labels_are_spelled_out():
    assert gather(["MRGT", "Osc"], ["Enter Margaret and Oscar."] * 3)[0].names == ["Margaret", "Oscar"]


@pytest.mark.parametrize(
    ("label", "names"),
    [
        ("ALL", ()),
        ("THE KIDS", ()),
        ("Everyone but Ana", ()),
        ("ANA & BEN", ("ANA", "BEN")),
        ("Ana,Ben and Ivo together", ("Ana", "Ben", "Ivo")),
        ("MR. AND MRS. OKAFOR", ("MR OKAFOR", "MRS. OKAFOR")),
        ("COPS 1 & 2", ("COP 1", "COP 2")),
        ("MAN WITH HAT AND COAT", ("MAN WITH HAT AND COAT",)),
        ("TOM OKAFOR, JR.", ("TOM OKAFOR, JR",)),
        ("ANA VOICEOVER", ("ANA",)),
        ("ANA'S COM VOICE", ("ANA",)),
        ("MR. MASTERS", ("MR. MASTERS",)),
        ("MASTERS", ("MASTERS",)),
        ("ROSS", ("ROSS",)),
    ],
)
def test_names_in_a_label(label, names):
    assert parse_label(label).names == names


@pytest.mark.parametrize(
    ("name", "gender"),
    [
        ("Mrs. Holt", "female"),
        ("SIR EDWIN", "male"),
        ("Dr. Ruth Okafor", "female"),
        ("Dr. Oscar", None),
        ("Ruth King", "female"),
        ("Ruth's Father", "male"),
        ("Ruth's Lawyer", None),
        ("Young Oscar", "male"),
        ("WAITRESS 2", "female"),
        ("Alex", None),
    ],
)
def test_gender_of_a_name(name, gender):
    assert gender_of_name(name) == gender


def test_gender_from_pronouns():
    cast, _ = gather(["ALEX", "QUILL", "ZED"], ["Alex enters. She sits.", "Quill shuts his eyes.", "Zed waves to her."])
    assert [person.gender for person in cast][:2] == ["female", "male"]
    assert cast.people[2].gender != "female"


def test_natural_case():
    written = ["MRS O'HARA", "MCCOY", "FBI AGENT", "MAN AT THE DOOR", "GUY2", "R2D2", "ANA'S SON", "JEAN-LUC"]
    assert list(map(natural_case, written)) == [
        *["Mrs. O'Hara", "McCoy", "FBI Agent", "Man at the Door", "Guy 2", "R2D2", "Ana's Son", "Jean-Luc"]
    ]


@pytest.mark.parametrize(
    ("label", "name"),
    [
        ("DR. OKAFOR (V.O.)", "Ruth Okafor"),
        ("ruth", "Ruth Okafor"),
        ("MR. OKAFOR", None),
        ("TOM OKAFOR", None),
        ("Oscar Holt", "Oscar"),
        ("MAN", None),
        ("RUTH & OSCAR", None),
    ],
)
def test_find_person(label, name):
    cast = Cast((Person("Ruth Okafor", ("Okafor",), "female"), Person("Oscar"), Person("Tall Man")))
    assert getattr(find_person(label, cast), "name", None) == name


def test_a_cast_list_overrides_and_unlisted_speakers_stay():
    listed = Cast((Person("Ruth Okafor", ("The Doc",), "male"), Person("Silent Sue")))
    cast, names = gather(["RUTH", "DOC", "OSCAR"], listed=listed)
    assert names == {"RUTH": "Ruth Okafor", "DOC": "Ruth Okafor", "OSCAR": "Oscar"}
    assert cast.names == ["Ruth Okafor", "Oscar", "Silent Sue"]
    assert cast.people[0].gender == "male"


def test_a_cast_list_can_part_what_the_script_would_join():
    cast, names = gather(["RUTH OKAFOR", "OKAFOR"], listed=Cast((Person("Ruth Okafor"), Person("Tom", ("Okafor",)))))
    assert names == {"RUTH OKAFOR": "Ruth Okafor", "OKAFOR": "Tom"}
    assert cast.find("okafor").name == "Tom"

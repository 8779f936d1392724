from unicodedata import normalize

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sample_mentions import CAST, script_of

from castlink.cast import Person
from castlink.mentions import Mentions
from castlink.text.mentions import find_mentions


def found(text, people=CAST, **options):
    return find_mentions(script_of(text, people), **options)


def test_lists_each_kind_with_its_grammar():
    mentions = found("ADA hands the guard her ticket. Ada and Ben wait.")
    rows = [(m.text, m.kind, t.role, t.gender, t.plural) for m, t in zip(mentions.items, mentions.traits, strict=True)]
    assert rows == [
        ("ADA", "name", "subject", None, False),
        ("the guard", "nominal", "object", None, False),
        ("her", "pronoun", "possessor", "female", False),
        ("Ada", "name", "subject", None, True),
        ("Ben", "name", "subject", None, True),
    ]


def test_reads_headings_and_parentheticals_but_not_speech():
    mentions = found("# Ben is in the kitchen.\nADA: (to Carl) Where is he? Ask the guard.")
    assert [item.text for item in mentions.items] == ["Ben", "Carl"]


@pytest.mark.parametrize("written", ["NFC", "NFD"])
@pytest.mark.parametrize("listed", ["NFC", "NFD"])
def test_accents_may_be_stored_either_way(written, listed):
    people = [Person(normalize(listed, name)) for name in ("Zoë", "René Muñoz")]
    mentions = found(normalize(written, "Zoë takes René's hat. Muñoz frowns."), people)
    assert [item.name for item in mentions.items] == [people[0].name, people[1].name, people[1].name]


def test_keeps_to_the_scenes_asked_for():
    mentions = found("# INT. HALL\nBen naps.\n# EXT. YARD\nAda digs.", scenes={2})
    assert [item.text for item in mentions.items] == ["Ada"]


@pytest.mark.parametrize(
    ("text", "speaker", "mention"),
    [
        ("Okafor sighs.", "Dr. Ruth Okafor", "Okafor"),
        ("Okafro sighs.", "Okafor", "Okafro"),
        ("RUTH OKAFOR enters. Later, Okafor sighs.", "Ruth", "Okafor"),
        ("Theo sighs.", "Theodora", "Theo"),
        ("A comet streaks by. Comet sighs.", "Comet", "Comet"),
        ("The harbour master sighs.", "Harbour Master", "The harbour master"),
    ],
)
def test_knows_a_name_in_other_shapes(text, speaker, mention):
    last = found(text, [Person(speaker)]).items[-1]
    assert (last.text, last.name) == (mention, speaker)


@pytest.mark.parametrize("text", ["A COMET streaks by.", "They pass the Comet Hotel.", "It sulks like a child."])
def test_things_and_similes_are_nobody(text):
    assert [item.text for item in found(f"Comet naps. {text}", [Person("Comet")]).items] == ["Comet"]


def test_a_shared_surname_is_left_open():
    mentions = found("Okafor sighs.", [Person("Ruth Okafor"), Person("Sam Okafor")])
    assert mentions.items[0].name is None
    assert mentions.traits[0].fits == ("Ruth Okafor", "Sam Okafor")


@pytest.mark.parametrize(("ages_apart", "name"), [(True, "Young Ada"), (False, "Ada")])
def test_a_younger_self_is_another_person_only_where_faces_count(ages_apart, name):
    text = "# EXT. LAKE\nAda skips a stone.\nYOUNG ADA: Five!"
    mentions = found(text, [*CAST, Person("Young Ada")], ages_apart=ages_apart)
    assert mentions.items[0].name == mentions.turns[0].name == name


@pytest.mark.parametrize(("newcomer", "name"), [("CARL", "Carl"), ("ADA", "Man"), ("BEN", "Man")])
def test_a_nameless_speaker_is_the_newcomer_of_his_gender_who_takes_over(newcomer, name):
    text = f"Ben waits.\n# EXT. PIER\nA man rows up.\nMAN: Need a lift?\n{newcomer}: Climb in."
    mentions = found(text, [*CAST, Person("Man", (), "male")])
    assert mentions.traits[1].label == mentions.turns[0].name == name


def test_a_silent_role_that_is_handed_over_gets_no_entry():
    mentions = found("A woman climbs the fence. The woman drops to the grass.\nADA: Made it.")
    assert [traits.label for traits in mentions.traits] == ["Ada", "Ada"]
    assert mentions.cast.people == CAST


def test_a_thing_in_capitals_is_nobody_for_passing_her_head():
    assert found("Ada ducks. Then ZORVAX whips past her head.").cast.people == CAST


def test_those_who_never_speak_follow_the_speakers():
    mentions = found("A BUS DRIVER yawns. He checks his watch. PRIYA RAO (30s) boards. She pays.")
    assert mentions.cast.people[:3] == CAST
    assert {p.name: p.gender for p in mentions.cast.people[3:]} == {"Bus Driver": "male", "Priya Rao": "female"}


def test_places_sounds_and_things_get_no_entry():
    text = "BOOM! SMOKE rises over Lisbon. POV shifts. The Volvo stalls. A pigeon lands. The printer hums."
    assert found(text).cast.people == CAST


def test_a_reveal_names_the_nominal_from_its_introduction():
    mentions = found("A WOMAN climbs the fence. Ben whistles. The woman drops to the grass. This is ADA.")
    assert [item.name for item in mentions.items if item.kind == "nominal"] == ["Ada", "Ada"]
    assert mentions.cast.people == CAST


def test_a_relative_who_is_named_at_last_is_one_person_from_the_start():
    mentions = found("The mother sweeps. The mother sings.\n# YARD\nBen sees his mother. This is ADA.")
    assert [item.name for item in mentions.items if item.kind == "nominal"] == ["Ada"] * 3


@pytest.mark.parametrize(
    "text",
    [
        "A masked rider climbs the fence. The masked rider lifts her veil, revealing ADA.",
        "A young woman climbs the fence. Ben whistles. The young woman, ADA, is there.",
        "A young woman climbs the fence. Ben whistles. The young woman is ADA.",
    ],
)
def test_an_unmasking_or_an_apposition_names_the_earlier_nominals(text):
    assert [item.name for item in found(text).items if item.kind == "nominal"] == ["Ada", "Ada"]


def test_pronouns_give_a_gender_unless_somebody_else_explains_them():
    text = "Zyx waves. She smiles.\n# INT. HALL\nAda grins at Qor as she leaves."
    people = found(text, [*CAST, Person("Zyx"), Person("Qor")]).cast.people
    assert [person.gender for person in people[3:]] == ["female", None]


@pytest.mark.parametrize(
    ("person", "gender"), [(Person("Mary", (), "female"), "male"), (Person("Zyx", (), "female"), "female")]
)
def test_pronouns_overrule_a_first_name_but_not_the_user(person, gender):
    text = f"# INT. HALL\n{person.name} shakes his head.\n" * 4
    assert found(text, [person]).cast.people[0].gender == gender


def test_a_speaker_is_not_the_she_who_takes_his_hand():
    text = "ADA: Come here.\nZYX: (she takes his hand) No.\n" * 3
    assert found(text, [*CAST, Person("Zyx")]).cast.find("Zyx").gender != "female"


WORDS = (
    "Ada BEN Zyx he her his himself the a guard WOMAN wife dog steps runs and as who This is , . - 's ( ) one of men"
)


@given(st.lists(st.sampled_from([*WORDS.split(), "\n", "\n# ", "\nADA: "]), max_size=40).map(" ".join))
def test_any_script_gives_consistent_plain_data(text):
    mentions = found(text)
    assert msgspec.json.decode(msgspec.json.encode(mentions), type=Mentions) == mentions
    assert len(set(mentions.cast.names)) == len(mentions.cast)
    for item, traits in zip(mentions.items, mentions.traits, strict=True):
        assert text[slice(*item.span)] == item.text
        assert {item.name, traits.label, *traits.fits} <= {None, *mentions.cast.names}
    assert all(a.span[1] <= b.span[0] for a, b in zip(mentions.items, mentions.items[1:], strict=False))

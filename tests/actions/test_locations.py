import pytest
from sample_actions import scripted

from castlink.actions import read_locations, record_sightings
from castlink.actions.places import location_of, place_in
from castlink.dialogue import Scene
from castlink.footage import Shot

RED, BLUE, GREEN = (1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)


@pytest.mark.parametrize(
    ("heading", "place"),
    [
        ("12A INT. MILL - LOFT - NIGHT (RAIN)", "Mill - Loft"),
        ("EXT. ADA'S YARD -- MOMENTS LATER", "Ada's Yard"),
        ("[Scene: The mill, Ada waits.]", "Mill"),
        ("Scene: Ada and Ben, inside Ben's car", "Ben's car"),
        ("ACT TWO", None),
        ("", None),
    ],
)
def test_headings(heading, place):
    assert location_of(heading) == place


@pytest.mark.parametrize(
    ("description", "place"),
    [
        ("Cut to Ada's living room. Ben waits.", "Ada's living room"),
        ("Cut to Ben entering the old barn.", "Old barn"),
        ("Exterior shot of a castle, night.", "Castle"),
        ("Cut to Ben at the kitchen table.", None),
        ("Cut to Ada looking in the mirror.", None),
    ],
)
def test_openings(description, place):
    assert place_in(description) == place


def two_scenes(threads):
    """Shots of five seconds. The script puts the change of scene at 15 s, in a silence from 5 s to 25 s."""
    passages = [
        ("heading", "INT. MILL", 0.0, 15.0),
        ("speech", "Hello.", 1.0, 4.0, "Ada"),
        ("heading", "EXT. RIVER", 15.0, 30.0),
        ("speech", "Goodbye.", 26.0, 29.0, "Ben"),
    ]
    return scripted(passages, shots=tuple(Shot(5.0 * n, 5.0 * n + 5, thread) for n, thread in enumerate(threads)))


def places(folder):
    return "".join((stay.location or "?")[0] for stay in read_locations(folder))


def test_shots_take_the_scripts_boundary_unless_their_look_says_otherwise(saved):
    folder = saved(two_scenes(range(6)))
    assert places(folder) == "MMMRRR"
    record_sightings(folder, "test", [], looks=[RED, RED, RED, RED, BLUE, BLUE])
    assert places(folder) == "MMMMRR"
    assert places(saved(two_scenes([0, 0, 1, 2, 3, 1]), "threads")) == "MMRRRR"


def test_a_shot_with_no_heading_takes_the_place_that_it_looks_like(saved):
    folder = saved(two_scenes(range(8)))
    assert places(folder) == "MMMRRR??"
    record_sightings(folder, "test", [], looks=[RED, RED, RED, BLUE, BLUE, BLUE, RED, GREEN])
    assert places(folder) == "MMMRRRM?"


def test_a_scene_with_no_heading_takes_the_place_of_its_own_opening(saved):
    passages = [("description", "Shot of a barn.", 0.0, 0.5), ("description", "Cut to Ben in the woods.", 0.5, 9.0)]
    assert places(saved(scripted(passages, scenes=(Scene(0.0, 0.5, ""), Scene(0.5, 9.0, ""))))) == "BW"

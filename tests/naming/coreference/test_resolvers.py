import numpy as np
import pytest
from sample_mentions import CAST, script_of

from castlink.cast import Person
from castlink.naming.coreference import METHODS, resolver
from castlink.text.mentions import find_mentions


def resolve(text, method="default", people=CAST):
    mentions = find_mentions(script_of(text, people))
    names = resolver(method, mentions).solve().names
    columns = [*mentions.cast.names, None]
    return [columns[row.argmax()] for item, row in zip(mentions.items, names, strict=True) if item.kind != "name"]


@pytest.mark.parametrize("method", METHODS)
def test_every_method_keeps_to_gender(method):
    assert resolve("Ada greets Ben. He bows. She laughs.", method) == ["Ben", "Ada"]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Ben passes Carl. He opens the gate.", ["Ben"]),
        ("Carl waits. Ben shoves him.", ["Carl"]),
        ("Carl waits. Ben shakes his head.", ["Ben"]),
        ("Carl waits. Ben pours himself a drink.", ["Ben"]),
        ("Carl stumbles. Ben helps Carl to his feet.", ["Carl"]),
        ("Ben greets Carl and his friends.", ["Carl"]),
        ("Ben waits. We see a shape at the wheel. He is CARL.", ["Carl"]),
        ("Carl waits.\n# EXT. YARD\nAs he locks the gate, Ben yawns.", ["Ben"]),
        ("BEN: Morning.\nCARL: (scratching his chin) Is it?", ["Carl"]),
        ("BEN: Morning.\nCARL: (ignoring him) Tea, please.", ["Ben"]),
        ("Ben waits. A waiter arrives, wiping his hands. The waiter bows.", ["Waiter"] * 3),
        ("Ada, a pilot, yawns. The pilot stretches.", ["Ada", "Ada"]),
    ],
)
def test_default_reads_as_a_person_would(text, names):
    assert resolve(text) == names


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("text", "people"),
    [
        ("", []),
        ("ADA: No descriptions here.", CAST),
        ("He waits. She waits. The man leaves.", []),
        ("He waits for himself.", CAST[:1]),
        ("Ada waits. He naps. " * 20, [*CAST, *(Person(f"Extra {number}") for number in range(197))]),
    ],
    ids=["nothing", "no mentions", "no cast", "nobody fits", "cast of two hundred"],
)
def test_odd_scripts_give_the_same_rows_on_the_simplex_twice(method, text, people):
    mentions = find_mentions(script_of(text, people))
    pull = np.zeros((len(mentions.items), len(mentions.cast) + 1))
    first, second = (resolver(method, mentions).solve(pull) for _ in range(2))
    assert first.names.shape == pull.shape
    assert (first.names >= 0).all()
    np.testing.assert_allclose(first.names.sum(axis=1), 1)
    np.testing.assert_array_equal(first.names, second.names)
    assert np.isfinite(first.cost)


@pytest.mark.parametrize(("method", "name"), [("default", "Carl"), ("paper", "Carl"), ("sieve", "Ben")])
def test_the_video_settles_a_doubtful_pronoun_and_no_name(method, name):
    mentions = find_mentions(script_of("Ben passes Carl. He opens the gate."))
    pull = np.zeros((3, 4))
    pull[:, mentions.cast.columns["Carl"]] = 6
    names = resolver(method, mentions).solve(pull).names.argmax(axis=1)
    assert [mentions.cast.names[column] for column in names] == ["Ben", "Carl", name]


def test_default_takes_the_pull_as_a_likelihood_and_forgets_it():
    model = resolver("default", find_mentions(script_of("Ben passes Carl. He opens the gate.")))
    pull = np.random.default_rng(0).normal(size=(3, 4))
    before = model.solve().names
    posterior = before[-1] * np.exp(pull[-1])
    np.testing.assert_allclose(model.solve(pull).names[-1], posterior / posterior.sum())
    np.testing.assert_array_equal(model.solve().names, before)


def test_default_is_not_sure_of_a_name_where_nobody_fits():
    mentions = find_mentions(script_of("Ada waits. He naps.", CAST[:1]))
    assert resolver("default", mentions).solve().names[-1].argmax() == 1


def test_unknown_method_lists_the_choices():
    with pytest.raises(ValueError, match="default, paper"):
        resolver("guess", find_mentions(script_of("")))

import functools
from typing import get_args

import numpy as np
import pytest
from toy_language import gold_of, toy_text

from castlink import InputError
from castlink.bitext import Aligner, Corpus, Decoding, read_corpus, read_gold, workers
from castlink.bitext.choices import ModelName
from castlink.evaluate.alignment import score

MODELS = get_args(ModelName)
PAIRS, LINKS = toy_text(200)
NEW_PAIRS, NEW_LINKS = toy_text(30, seed=1)


@functools.cache
def trained(model="agreement"):
    return Aligner(model).fit([("", "lonely"), *PAIRS])


@pytest.mark.parametrize("decoder", ["posterior", "viterbi"])
@pytest.mark.parametrize("model", MODELS)
def test_every_model_aligns_new_text(model, decoder):
    links = trained(model).align_all(NEW_PAIRS, Decoding(decoder))
    assert score(links, gold_of(NEW_LINKS)).aer < 0.05


@pytest.mark.parametrize("model", ["ibm1", "hmm"])
def test_online_em_learns_more_from_a_pass(model, monkeypatch):
    monkeypatch.setattr(workers, "MIN_BATCH_CELLS", 700)
    (source, target), links = PAIRS[0], tuple(np.transpose(LINKS[0]))
    batch, online = (
        Aligner(model, iterations=2, online=online).fit(PAIRS).posteriors(source, target)[links].mean()
        for online in (False, True)
    )
    assert online > batch


@pytest.mark.parametrize("model", ["agreement", "bijective", "ibm4"])
def test_threads_change_nothing(model, monkeypatch):
    monkeypatch.setattr(workers, "MIN_BATCH_CELLS", 500)
    one, many = (
        Aligner(model, threads=threads).fit(PAIRS[:100]).align_all(PAIRS, Decoding(threshold=0, probabilities=True))
        for threads in (1, 3)
    )
    np.testing.assert_array_equal(one.probabilities, many.probabilities)


def test_a_sampled_and_merged_corpus_aligns_as_well(monkeypatch):
    from castlink.bitext.agreement import training

    monkeypatch.setattr(workers, "MIN_BATCH_CELLS", 250)
    rounds = [plan._replace(max_cells=plan.max_cells / 1000) for plan in training.ROUNDS]
    monkeypatch.setattr(training, "ROUNDS", rounds)
    assert score(Aligner().fit(PAIRS).align_all(PAIRS), gold_of(LINKS)).aer < 0.05


@pytest.mark.parametrize("model", MODELS)
def test_a_saved_model_gives_the_same_links(model, tmp_path):
    trained(model).save(tmp_path / "new" / "folder")
    loaded = Aligner.load(tmp_path / "new" / "folder")
    pairs, decoding = [*NEW_PAIRS, ("never seen", "jamais vu"), ("", "")], Decoding(threshold=0.01, probabilities=True)
    assert loaded.model == model
    assert loaded.align_all(pairs, decoding).text() == trained(model).align_all(pairs, decoding).text()
    assert list(loaded.lexicon()) == list(trained(model).lexicon())


@pytest.mark.parametrize("model", MODELS)
def test_odd_pairs_keep_their_places_and_have_finite_probabilities(model):
    source, target = PAIRS[0]
    word = source.split()[0]
    pairs = [("", ""), (source, ""), (word, "? " * 30), ("", target), (source, target), ("", "")]
    links = trained(model).align_all(pairs, Decoding(threshold=0, probabilities=True))
    assert [bool(line) for line in links] == [False, False, True, False, True, False]
    assert np.isfinite(links.probabilities).all()
    assert trained(model).align(source, "") == trained(model).align("", "") == []
    assert trained(model).posteriors(["a", "b"], []).shape == (2, 0)


@pytest.mark.parametrize("model", ["agreement", "hmm", "ibm4"])
def test_a_pair_of_a_thousand_tokens_gets_its_links(model):
    source, target = (" ".join(side).split() for side in zip(*PAIRS, strict=True))
    starts = np.cumsum([0, *map(len, LINKS)])
    true = {(i + start, j + start) for start, line in zip(starts, LINKS, strict=False) for i, j in line}
    assert len(source) > 900
    assert len(true & set(trained(model).align(source, target))) > 0.95 * len(true)


def test_one_pair_is_enough_to_run():
    assert Aligner().fit([("Lisbon 1755", "Lisboa 1755")]).align("Lisbon 1755", "Lisboa 1755") == [(0, 0), (1, 1)]


def test_unseen_words_are_linked_by_their_spelling_in_any_script():
    assert trained().align("Gagarin Tereshkova", "Терешкова Гагарин") == [(0, 1), (1, 0)]


def test_unseen_endings_and_capitals_fall_back_on_the_prefix():
    (source, target), links = next(pair for pair in zip(PAIRS, LINKS, strict=True) if pair[1][0] == (0, 1))
    assert trained().align([word.upper() + "É" for word in source.split()], [w + "u" for w in target.split()]) == links


@pytest.mark.parametrize("mirrored", [False, True])
def test_only_a_word_that_opens_phrases_joins_its_neighbour(mirrored):
    """An article that the other language lacks belongs to its noun. Mirrored, it is a particle, and stays unlinked."""
    rng, step = np.random.default_rng(0), -1 if mirrored else 1
    pairs = []
    for sides, links in zip(PAIRS, LINKS, strict=True):
        source, target = (
            [f"{word}{rng.choice(list('åäöøæ'))}{rng.choice(list('åäöøæ'))}" for word in side.split()] for side in sides
        )
        pairs.append(((["the"] * (links[0] == (0, 0)) + source)[::step], target[::step]))
    aligner = Aligner().fit(pairs)
    joined = [aligner.posteriors(*pair)[::step, ::step][0, 0] > 0.5 for pair in pairs if "the" in pair[0]]
    assert np.mean(joined) < 0.2 if mirrored else np.mean(joined) > 0.8


def test_punctuation_left_on_a_word_does_not_hide_it():
    source, target = PAIRS[0]
    quoted = [f"«{word[:3]}»," for word in source.split()]
    assert trained().align(quoted, target) == LINKS[0]


def test_chinese_words_fall_back_on_their_first_character():
    heads = {word: chr(0x4E00 + n) for n, word in enumerate(sorted({w for _, t in PAIRS for w in t.split()}))}
    aligner = Aligner().fit((source, [heads[word] + "们" for word in target.split()]) for source, target in PAIRS)
    found = aligner.align_all((source, [heads[word] + "子" for word in target.split()]) for source, target in NEW_PAIRS)
    assert score(found, gold_of(NEW_LINKS)).aer < 0.05


@pytest.mark.parametrize("decoder", ["posterior", "viterbi"])
def test_a_direction_gives_each_emitted_word_one_link(decoder):
    source, target = (
        sentence.split()[0] for sentence in next(p for p, k in zip(PAIRS, LINKS, strict=True) if k[0] == (0, 0))
    )
    assert trained("hmm").align(source, [target] * 2, Decoding(decoder, "forward")) == [(0, 0), (0, 1)]
    assert len(trained("hmm").align(source, [target] * 2, Decoding(decoder, "reverse"))) <= 1


def test_probabilities_are_the_posteriors():
    links = trained().align_all(NEW_PAIRS[:1], Decoding("viterbi", probabilities=True))
    np.testing.assert_array_equal(links.probabilities, trained().posteriors(*NEW_PAIRS[0])[links.i, links.j])


@pytest.mark.parametrize("model", ["agreement", "hmm"])
def test_a_users_constraint_moves_the_posterior(model):
    before = trained(model).posteriors(*PAIRS[0], "forward")
    features = np.zeros((1, *before.shape))
    features[0][LINKS[0][0]] = 1
    assert before[LINKS[0][0]] > 0.9
    assert trained(model).project(*PAIRS[0], features, [0.3])[LINKS[0][0]] == pytest.approx(0.3, abs=0.01)


@pytest.mark.parametrize("model", ["agreement", "hmm"])
def test_the_lexicon_holds_the_true_translations(model):
    true = {(s.split()[i], t.split()[j]) for (s, t), links in zip(PAIRS, LINKS, strict=True) for i, j in links}
    assert {(entry.source, entry.target) for entry in trained(model).lexicon(0.5)} == true


def test_a_damaged_model_is_refused_or_unharmed(tmp_path):
    Aligner().fit(PAIRS[:3]).save(tmp_path)
    expected = Aligner.load(tmp_path).posteriors(*PAIRS[0])
    file = tmp_path / "aligner.npz"
    whole, rng, refused = file.read_bytes(), np.random.default_rng(0), 0
    flips = [whole[:n] + bytes([whole[n] ^ 0x55]) + whole[n + 1 :] for n in rng.integers(len(whole), size=40)]
    for content in [b"", b"not a model", whole[: len(whole) // 2], whole[:-1], *flips]:
        file.write_bytes(content)
        try:
            np.testing.assert_array_equal(Aligner.load(tmp_path).posteriors(*PAIRS[0]), expected)
        except InputError as error:
            assert "aligner.npz" in str(error)
            refused += 1
    assert refused > 35


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("partners", lambda array: array + 10**6, "damaged"),
        ("keys1", lambda array: array[:-1], "damaged"),
        ("values", lambda array: array * np.nan, "damaged"),
        ("values", lambda array: array.astype(object), "damaged"),
        ("header", lambda array: np.frombuffer(b'{"format": 7}', np.uint8), "format 7"),
    ],
)
def test_a_model_whose_arrays_do_not_fit_is_refused(tmp_path, name, change, message):
    trained().save(tmp_path)
    with np.load(tmp_path / "aligner.npz") as archive:
        arrays = dict(archive)
    np.savez(tmp_path / "aligner.npz", **arrays | {name: change(arrays[name])})
    with pytest.raises(InputError, match=message):
        Aligner.load(tmp_path)


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda: Aligner("ibm9"), "one of"),
        (lambda: Aligner(online=True), "own schedule"),
        (lambda: Aligner().align("a", "b"), "no model yet"),
        (lambda: Aligner().fit([("a", "")]), "no pair"),
        (lambda: Corpus.from_pairs(["a ||| b"]), "pair"),
        (lambda: Decoding("viterbi", threshold=0.2), "no threshold"),
        (lambda: Decoding(threshold=50), "between 0 and 1"),
        (lambda: Decoding(direction="forward", heuristic="union"), "both directions"),
    ],
)
def test_misuse_is_explained(misuse, message):
    with pytest.raises(ValueError, match=message):
        misuse()


def test_a_small_real_corpus(data, tmp_path):
    folder = data / "bitext" / "xlwa" / "en-es"
    (tmp_path / "all").write_bytes(b"".join((folder / f"{part}.txt").read_bytes() for part in ("dev", "test", "train")))
    corpus, gold = read_corpus(tmp_path / "all"), read_gold(folder / "dev.gold")
    assert score(Aligner().fit(corpus).align_all(corpus.part(0, len(gold))), gold).aer < 0.125

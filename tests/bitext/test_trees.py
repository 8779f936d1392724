import functools
from itertools import product

import cvxpy
import numpy as np
import pytest
from toy_language import toy_text, toy_trees

from castlink import InputError
from castlink.bitext import Corpus, Parser, Tree, project_directly, project_trees, read_conllu
from castlink.bitext.trees.eisner import best_heads
from castlink.bitext.trees.grammar import constrained_posterior, tree_posterior
from castlink.bitext.trees.linking import retokenised
from castlink.evaluate.alignment_trees import attachment

PAIRS, LINKS = toy_text(150)
SOURCE, TARGET = toy_trees(LINKS)
WORDS = [target.split() for _, target in PAIRS]
SAMPLE = """\
# text = Vamos del Nueva York
1	Vamos	ir	VERB	_	Number=Plur	0	root	_	_
1.1	vamos	_	_	_	_	_	_	1:conj	_
2-3	del	_	_	_	_	_	_	_	_
2	de	de	ADP	_	_	4	case	_	_
3	el	el	DET	_	_	4	det	_	_
4	Nueva York	_	PROPN	_	_	1	obl	_	SpaceAfter=No

"""


def ancestors(heads, word):
    """`heads` count from 0, and the root has its own place."""
    line = [word]
    for _ in heads:
        line.append(heads[line[-1]])
    return line


def is_tree(heads):
    roots = [word for word, head in enumerate(heads) if word == head]
    return len(roots) == 1 and all(ancestors(heads, word)[-1] == roots[0] for word in range(len(heads)))


@functools.cache
def all_trees(n):
    """A row of arcs for each projective tree."""

    def is_projective(heads):
        return all(h in ancestors(heads, w) for d, h in enumerate(heads) for w in range(min(d, h), max(d, h)))

    trees = [heads for heads in product(range(n), repeat=n) if is_tree(heads) and is_projective(heads)]
    return np.eye(n)[np.array(trees)].reshape(len(trees), -1)


def matrices(lost):
    rng, result = np.random.default_rng(0), []
    for line in LINKS:
        result.append(np.zeros((len(line), len(line)), np.float32))
        result[-1][tuple(np.transpose(line))] = rng.random(len(line)) >= lost
    return result


@functools.cache
def projected():
    return project_trees(SOURCE, WORDS, matrices(lost=0.2))


@pytest.mark.parametrize("spread", [1, 40])
def test_the_charts_equal_enumeration(spread):
    lengths = np.array([3, 1, 5, 2, 4])
    scores = spread * np.random.default_rng(0).normal(size=(lengths**2).sum())
    probabilities, log_totals = tree_posterior(lengths, scores)
    cuts, heads = np.cumsum(lengths**2)[:-1], np.split(best_heads(lengths, scores), np.cumsum(lengths)[:-1])
    for k, (own, found) in enumerate(zip(np.split(scores, cuts), np.split(probabilities, cuts), strict=True)):
        trees = all_trees(lengths[k])
        totals = trees @ own
        assert log_totals[k] == pytest.approx(np.logaddexp.reduce(totals))
        np.testing.assert_allclose(found, np.exp(totals - log_totals[k]) @ trees, atol=1e-9)
        np.testing.assert_array_equal(np.eye(lengths[k])[heads[k]].ravel(), trees[totals.argmax()])


@pytest.mark.parametrize("share", [0.1, 0.9])
def test_the_constrained_posterior_is_the_nearest(share, monkeypatch):
    monkeypatch.setattr("castlink.bitext.trees.grammar.TOLERANCE", 1e-4)
    rng, trees = np.random.default_rng(1), all_trees(4)
    scores, conserved = rng.normal(size=16), rng.random(16) * (rng.random(16) < 0.4)
    p, bound = np.exp(trees @ scores), share * (trees @ conserved).max()
    q = cvxpy.Variable(len(trees))
    cvxpy.Problem(
        cvxpy.Minimize(cvxpy.sum(cvxpy.rel_entr(q, p))), [cvxpy.sum(q) == 1, q @ trees @ conserved >= bound]
    ).solve()
    found = constrained_posterior(np.array([4]), scores, conserved, np.array([bound]))
    np.testing.assert_allclose(found, q.value @ trees, atol=1e-3)


def test_perfect_links_carry_the_trees_over():
    assert project_directly(SOURCE, WORDS, matrices(lost=0)) == TARGET


def test_the_grammar_attaches_and_tags_words_that_have_no_link():
    direct = attachment(project_directly(SOURCE, WORDS, matrices(lost=0.2)), TARGET)
    assert (np.subtract(attachment(projected().trees, TARGET), direct) > 0.05).all()


def test_a_saved_parser_parses_new_sentences(tmp_path):
    pairs, links = toy_text(30, seed=1)
    projected().parser.save(tmp_path)
    trees = Parser.load(tmp_path).parse([target.split() for _, target in pairs])
    assert min(attachment(trees, toy_trees(links)[1])) > 0.95


@pytest.mark.parametrize("density", [0, 0.3, 1])
@pytest.mark.parametrize("project", [project_directly, lambda *given: project_trees(*given).trees])
def test_any_links_give_trees_with_one_root(project, density):
    rng = np.random.default_rng(0)
    words = [["w"] * n for n in (1, 2, 7, 160, 1)]
    links = [
        (rng.random((len(t.heads), len(w))) < density).astype(np.float32) for t, w in zip(SOURCE, words, strict=False)
    ]
    for tree in project(SOURCE[:5], words, links):
        assert is_tree([head - 1 if head else word for word, head in enumerate(tree.heads)])
        assert [relation == "root" for relation in tree.relations] == [head == 0 for head in tree.heads]


def test_attachment_leaves_out_punctuation_and_subtypes():
    gold = Tree([0, 1, 1], ["VERB", "NOUN", "PUNCT"], ["root", "nsubj:pass", "punct"])
    assert attachment([Tree([0, 1, 2], ["NOUN"] * 3, ["root", "nsubj", "obj"])], [gold]) == (1, 1, 0.5)


@pytest.mark.parametrize("content", [SAMPLE, "\ufeff" + SAMPLE.replace("\n", "\r\n"), "\n\n" + SAMPLE.strip()])
def test_all_but_the_tree_is_written_back(tmp_path, content):
    (tmp_path / "a").write_bytes(content.encode())
    (sentence,) = read_conllu(tmp_path / "a", parsed=True)
    assert sentence.forms == ["Vamos", "de", "el", "Nueva York"]
    assert sentence.written(sentence.tree) == SAMPLE


def test_more_text_is_split_as_the_treebank_is(tmp_path):
    (tmp_path / "a").write_text(SAMPLE)
    side = Corpus.from_pairs([("¡Vamos DEL mar!", "x")]).source
    assert list(retokenised(side, read_conllu(tmp_path / "a"))) == [["¡", "Vamos", "de", "el", "mar", "!"]]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("1\tobl", "3\tobl", "line 7: the heads form a cycle"),
        ("1\tobl", "0\tobl", "line 7: this is the sentence's second root"),
        ("1\tobl", "9\tobl", 'line 7: the head is "9"'),
        ("3\tel", "5\tel", 'line 6: the ID is "5"'),
        ("2-3", "2-8", "line 4: the multiword token"),
        ("\tADP\t", " ADP ", "line 5: CoNLL-U has ten columns"),
        ("No\n\n", "No\n" + SAMPLE, "line 9: .* a blank line must stand"),
        (SAMPLE, "# nothing", "no sentence"),
    ],
)
def test_malformed_conllu_is_refused_with_its_line(tmp_path, old, new, message):
    (tmp_path / "a").write_text(SAMPLE.replace(old, new))
    with pytest.raises(InputError, match=message):
        read_conllu(tmp_path / "a", parsed=True)

"""Kneser-Ney is also held against KenLM's own output, in test_arpa.py."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from toy_models import Tables, random_corpus, toy

from kbpredict.training.recipe import SMOOTHINGS, Recipe, Source
from kbpredict.training.trainer import train

STEP = 10**0.0005 - 1  # the most by which rounding a cost changes a probability
# 12 tokens: hot 3, tea 3, cold 1, milk 1, </s> 4. With <unk>, six words can be predicted.
TEA = ["hot tea", "hot tea", "hot milk", "cold tea"]
PRUNINGS = [{"max_ngrams": 40}, {"min_count": 2}, {"coverage": 0.6}, {"drop_redundant": True}]


def about(value, roundings=1):
    return approx(value, rel=roundings * STEP * 1.05)


def test_stupid_backoff_pays_its_factor_for_each_context_that_lacks_the_word():
    model = toy(TEA, smoothing="stupid-backoff", order=3)
    assert model.probability("tea") == about(3 / 12)
    assert model.probability("tea", after="<s> hot") == about(2 / 3)
    assert model.probability("milk", after="cold") == about(0.4 * 1 / 12, 2)
    assert model.probability("milk", after="<s> cold") == about(0.4 * 0.4 * 1 / 12, 3)


def test_the_backoff_factor_can_be_chosen():
    model = toy(TEA, smoothing="stupid-backoff", backoff_factor=0.1)
    assert model.probability("milk", after="cold") == about(0.1 * 1 / 12, 2)


@settings(max_examples=15)
@given(st.builds(random_corpus, st.integers(), st.integers(1, 100)), st.integers(1, 5))
def test_stupid_backoff_holds_the_relative_frequency_of_every_ngram(texts, order):
    lines = [("<s>", *text.split(), "</s>") for text in texts]
    counts = Counter(
        line[end - n : end]
        for line in lines
        for end in range(2, len(line) + 1)
        for n in range(1, min(order, end) + 1)
    )
    totals = Counter(gram[:-1] for gram in counts.elements())
    model = toy(texts, smoothing="stupid-backoff", order=order)
    assert model.costs.keys() == {*counts, ("<s>",), ("<unk>",)}
    for gram, count in counts.items():
        assert 10 ** (-model.costs[gram] / 1000) == about(count / totals[gram[:-1]])


def test_katz_takes_half_a_count_where_good_turing_fails_and_gives_it_to_the_unseen():
    model = toy(TEA, smoothing="katz", order=2)
    # Good-Turing makes a 3 into 4 × n4 / n3 = 2. No word has a 2 or a 5, so 1 and 4 lose a half.
    freed = (2 * 1 + 3 * 0.5) / 12 / 6
    tea, milk, cold = 2 / 12 + freed, 0.5 / 12 + freed, 0.5 / 12 + freed
    assert model.probability("tea") == about(tea)
    assert model.probability("tea", after="hot") == about(1.5 / 3)
    assert model.probability("milk", after="hot") == about(0.5 / 3)
    assert model.probability("cold", after="hot") == about(1 / 3 * cold / (1 - tea - milk), 2)


def test_katz_discounts_by_good_turing_up_to_five():
    of_counts = {1: 120, 2: 40, 3: 20, 4: 12, 5: 8, 6: 6}
    text = " ".join(f"w{r}x{i} " * r for r, n in of_counts.items() for i in range(n))
    model = toy([text.replace("w1x0 ", "")], smoothing="katz", order=1)  # </s> takes its place
    total, trusted = 384, 6 * 6 / 120
    freed = 120 / total / 207  # Turing's n1 / N, shared among 206 words and <unk>
    assert model.probability("<unk>") == about(freed)
    for r, turing in {1: 2 * 40 / 120, 2: 3 * 20 / 40, 5: 6 * 6 / 8}.items():
        ratio = (turing / r - trusted) / (1 - trusted)
        assert model.probability(f"w{r}x1") == about(ratio * r / total + freed)
    assert model.probability("w6x1") == about(6 / total + freed)


def test_katz_leaves_room_after_a_context_whose_counts_are_all_trusted():
    model = toy(["hot tea"] * 9, smoothing="katz", order=2)
    assert model.probability("tea", after="hot") == about(9 / 10)


def test_katz_loses_nothing_after_a_context_that_has_seen_every_word():
    model = toy(["ha ha ho ha"], smoothing="katz", order=2, vocabulary=1)
    assert model.contexts()["ha",] == {"ha", "<unk>", "</s>"}
    assert sum(model.probability(word, after="ha") for word in model.forms) == about(1)


def test_kneser_ney_counts_a_word_by_the_words_before_it_and_interpolates():
    model = toy(TEA, order=2)  # too small to estimate discounts, so half of each count goes
    tea = (2 - 1) / 7 + 0.5 / 6  # after two distinct words, among seven distinct pairs
    assert model.probability("tea") == about(tea)
    assert model.probability("tea", after="hot") == about((2 - 1) / 3 + 0.5 * tea)


def test_caution_moves_probability_from_the_seen_to_the_unseen():
    usual, cautious = toy(TEA), toy(TEA, caution=0.2)
    assert cautious.probability("tea", after="hot") < usual.probability("tea", after="hot")
    assert cautious.probability("cold", after="hot") > usual.probability("cold", after="hot")


@pytest.mark.parametrize("pruning", [{}, *PRUNINGS], ids=str)
@pytest.mark.parametrize("smoothing", ["kneser-ney", "katz"])
@settings(max_examples=6)
@given(
    seed=st.integers(),
    messages=st.integers(1, 80),
    order=st.integers(1, 5),
    weight=st.sampled_from([0.01, 1, 30]),
)
def test_every_context_sums_to_one(
    smoothing, pruning, tmp_path_factory, seed, messages, order, weight
):
    path = tmp_path_factory.mktemp("sums") / "model.db"
    texts = random_corpus(seed, 2 * messages)
    sources = [Source("one", texts[:messages]), Source("other", texts[messages:], weight)]
    train(sources, path, Recipe(order, smoothing, vocabulary=40, **pruning))
    model = Tables(path)
    for context in model.contexts():
        total = sum(10 ** (-model.back_off((*context, key))[0] / 1000) for key in model.forms)
        assert total == about(1, roundings=order)


@pytest.mark.parametrize("smoothing", SMOOTHINGS)
def test_only_the_ratio_of_weights_matters_and_it_decides_the_order(smoothing, tmp_path):
    def weighted(tea, milk):
        sources = [Source("tea", ["hot tea"] * 2, tea), Source("milk", ["hot milk"], milk)]
        train(sources, tmp_path / "model.db", Recipe(smoothing=smoothing))
        return Tables(tmp_path / "model.db")

    assert weighted(1, 1).best(["<s>", "hot"], "", 1)[0][0] == "tea"
    assert weighted(1, 8).best(["<s>", "hot"], "", 1)[0][0] == "milk"
    assert weighted(1, 8).costs == weighted(0.25, 2).costs


def test_a_weight_of_three_counts_as_three_messages(tmp_path):
    sources = [Source("tea", ["hot tea"]), Source("milk", ["hot milk"], 3)]
    train(sources, tmp_path / "model.db", Recipe(smoothing="stupid-backoff"))
    repeated = toy(["hot tea", *["hot milk"] * 3], smoothing="stupid-backoff")
    assert Tables(tmp_path / "model.db").costs == repeated.costs

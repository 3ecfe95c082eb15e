from collections import Counter

import pytest
from toy_models import random_corpus, toy

from kbpredict.training import trainer
from kbpredict.training.recipe import SMOOTHINGS, Recipe, Source

TEXTS = random_corpus(3, 400)
METHODS = {
    "budget": {"max_ngrams": 300},
    "minimum count": {"min_count": 3},
    "coverage": {"coverage": 0.5},
    "redundancy": {"drop_redundant": True},
}


def counted(texts, *orders):
    lines = [["<s>", *text.split(), "</s>"] for text in texts]
    return Counter(
        " ".join(line[i : i + n])
        for n in orders
        for line in lines
        for i in range(len(line) - n + 1)
    )


@pytest.mark.parametrize("least", [1, 2, 5, 10_000])
def test_a_minimum_count_keeps_just_the_ngrams_seen_that_often(least):
    frequent = {gram for gram, count in counted(TEXTS, 2, 3, 4).items() if count >= least}
    assert toy(TEXTS, min_count=least).ngrams(2, 3, 4) == frequent


def test_coverage_keeps_the_fewest_words_and_ngrams_that_reach_it():
    model = toy(["tea"] * 6 + ["milk"] * 3 + ["ale"], order=2, coverage=0.6)
    assert model.words == ["tea"]  # 6 of 10 words
    assert model.ngrams(2) == {"<s> tea", "tea </s>"}  # 12 of 20 pairs
    model = toy(["tea"] * 6 + ["milk"] * 3 + ["ale"], order=2, coverage=0.7)
    assert model.words == ["milk", "tea"]
    assert len(model.ngrams(2)) == 3  # 15 of 20


def test_a_context_is_redundant_if_the_shorter_one_makes_the_same_guess():
    texts = ["very hot tea"] * 5 + ["red hot chili"] * 2
    model = toy(texts, order=3, smoothing="stupid-backoff", drop_redundant=True)
    assert model.ngrams(3) == {"red hot chili"}
    assert model.best(["very", "hot"], "", 1)[0][0] == "tea"


@pytest.mark.parametrize("smoothing", SMOOTHINGS)
@pytest.mark.parametrize("budget", [1, 50, 1000])
def test_a_budget_is_filled_and_not_passed(budget, smoothing):
    assert len(toy(TEXTS, max_ngrams=budget, smoothing=smoothing).ngrams(2, 3, 4)) == budget


def test_a_budget_keeps_the_phrase_that_saves_keys():
    model = toy([*TEXTS, *["kind regards"] * 30], max_ngrams=20)
    assert model.best(["kind"], "", 1)[0][0] == "regards"


@pytest.mark.parametrize("method", ["budget", "minimum count", "redundancy"])
def test_what_is_left_keeps_its_probability_its_shorter_forms_and_every_word(method):
    whole, pruned = toy(TEXTS), toy(TEXTS, **METHODS[method])
    assert pruned.costs.items() < whole.costs.items()
    assert all(gram[1:] in pruned.costs for gram in pruned.costs if len(gram) > 1)
    assert pruned.ngrams(1) == whole.ngrams(1)


@pytest.mark.parametrize("method", METHODS)
def test_each_method_reports_the_ngrams_before_and_after(method, tmp_path):
    lines = []
    recipe = Recipe(**{"max_ngrams": None, "vocabulary": 3, **METHODS[method]})
    trainer.train([Source("toy", TEXTS)], tmp_path / "model.db", recipe, report=lines.append)
    before = len(toy(TEXTS, vocabulary=3).ngrams(2, 3, 4))
    after = len(toy(TEXTS, vocabulary=3, **METHODS[method]).ngrams(2, 3, 4))
    assert after < before
    assert lines[1:] == [f"pruned by {method}: {before:,} n-grams before, {after:,} after"]


@pytest.mark.parametrize("smoothing", SMOOTHINGS)
def test_letting_rare_ngrams_go_while_counting_changes_no_other_probability(smoothing, monkeypatch):
    whole = toy(TEXTS, smoothing=smoothing)
    monkeypatch.setattr(trainer, "FEWEST_CANDIDATES", 0)
    pruned = toy(TEXTS, smoothing=smoothing, max_ngrams=500, candidates=1)
    counts = counted(TEXTS, 2, 3, 4)
    assert min(counts[gram] for gram in pruned.ngrams(2, 3, 4)) > 1
    assert pruned.costs.items() < whole.costs.items()

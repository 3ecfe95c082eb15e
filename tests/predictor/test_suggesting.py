import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st
from offers import offered, send

from kbpredict import KbpredictError, Predictor
from kbpredict.text.profanity import is_offensive
from kbpredict.text.tokens import fold, is_word


@pytest.fixture(scope="module")
def cold():
    with Predictor(profile=":memory:") as predictor:
        yield predictor


@pytest.mark.parametrize(
    ("line", "word"),
    [
        ("thank ", "you"),
        ("the end ", "of"),
        ("for the first ", "time"),
        ("see you tomo", "tomorrow"),
        ("Tom", "Tomorrow"),
        ("TOMO", "TOMORROW"),
        ("lond", "London"),
        ("gith", "GitHub"),
        ("they'", "they're"),
        ("isn’", "isn’t"),
        ("half-fini", "finished"),
        ("THANK YOU VERY ", "MUCH"),
    ],
)
def test_a_new_install_knows_english(cold, line, word):
    assert word in offered(cold, line)


def test_a_suggestion_is_an_edit(cold):
    best = cold.suggest("see you tomo")[0]
    assert best == ("tomorrow", 8, 12, "completion")
    assert best.apply("see you tomo") == ("see you tomorrow ", 17)


@pytest.mark.parametrize(
    ("text", "cursor", "result"),
    [("tomorow", 4, ("tomorrow ", 9)), ("a goo day", 5, ("a good day", 7))],
)
def test_taking_replaces_the_whole_word_and_reuses_a_space(cold, text, cursor, result):
    assert cold.suggest(text, cursor)[0].apply(text) == result


def test_a_word_taken_after_a_comma_gets_its_space(cold):
    assert cold.suggest("well,")[0].apply("well,")[0].startswith("well, ")


@pytest.mark.parametrize("line", ["", "Fine. ", "Really? ", "first line\n"])
def test_a_sentence_opens_with_capitals(cold, line):
    words = offered(cold, line.capitalize())
    assert len(words) == 3
    assert all(word[0].isupper() for word in words)


def test_a_capital_in_mid_sentence_asks_for_a_name(cold):
    assert offered(cold, "I like Pa")[0] == "Paul"
    assert "Paul" not in offered(cold, "I like pa")


def test_an_abbreviation_ends_no_sentence(cold):
    assert "the" in offered(cold, "Use a fruit, e.g. ", k=10)


def test_the_case_of_the_context_does_not_matter(cold):
    assert offered(cold, "Good ") == offered(cold, "good ")


@pytest.mark.parametrize(
    "line",
    [
        "see https://exa",
        "in /usr/lo",
        "~/Doc",
        "mail me@exa",
        "run `git che",
        "at 10:3",
        "/joi",
        "www.exa|mple.org",
    ],
)
def test_nothing_is_offered_inside_an_address_code_or_a_number(cold, line):
    assert offered(cold, line) == []


def test_suggestions_resume_after_a_code_span(cold):
    assert "tomorrow" in offered(cold, "run `make` tomo")


@pytest.mark.parametrize("line", ["what the ", "what the fu", "holy shi", "fcuk", "bullshti"])
def test_the_model_never_swears(cold, line):
    assert not any(is_offensive(fold(word)) for word in offered(cold, line, k=20))


def test_identity_and_anatomy_are_ordinary_words(cold):
    assert "lesbian" in offered(cold, "lesb")
    assert "vagina" in offered(cold, "vagi")


def test_a_setting_lifts_the_word_filter():
    with Predictor(word_filter=False) as predictor:
        assert "fuck" in offered(predictor, "what the fu")


def test_a_word_stays_on_offer_while_it_is_typed(cold):
    line = "I am looking forward to seeing "
    for word in offered(cold, line):
        assert all(word in offered(cold, line + word[:n]) for n in range(1, len(word)))


def test_a_pasted_megabyte_is_not_read(cold):
    tail = "word " * 100 + "see you tomo"
    long = cold.suggest("` " * 500_000 + "word " * 1000 + tail)
    assert [s.text for s in long] == offered(cold, tail) != []
    assert cold.suggest("x" * 1_000_000) == []


@pytest.mark.parametrize("options", [{"cursor": -1}, {"cursor": 4}, {"k": -1}])
def test_a_bad_argument_is_named(cold, options):
    with pytest.raises(KbpredictError, match=next(iter(options))):
        cold.suggest("abc", **options)


TEXT = st.text(
    st.sampled_from("the an'’.,-_%\"[]@#`/1\néß😀\0\ud800") | st.characters(), max_size=30
)


@given(TEXT, st.data())
def test_any_text_and_cursor_give_clean_edits(cold, text, data):
    cursor = data.draw(st.integers(0, len(text)))
    suggestions = cold.suggest(text, cursor, k=5)
    assert suggestions == cold.suggest(text, cursor, k=5)
    assert len({fold(s.text) for s in suggestions}) == len(suggestions) <= 5
    for suggestion in suggestions:
        start, end = suggestion.start, suggestion.end
        assert 0 <= start <= cursor <= end <= len(text)
        assert fold(suggestion.text) != fold(text[start:cursor])
        assert all(is_word(fold(word)) for word in suggestion.text.split())
        assert text[start:end].split() in ([], [text[start:end]])
        edited, new_cursor = suggestion.apply(text)
        assert edited.startswith(text[:start])
        assert edited[new_cursor:] in (text[end:], text[end:].removeprefix(" "))
        assert edited[start:new_cursor].strip(" ") == suggestion.text


def test_explanations_name_their_sources(predictor):
    send(predictor, "ship it friday", 3)
    predictor.observe("ship it friday, please")
    why = predictor.explain("ship it f")[0]
    assert why.suggestion.text.lower() == "friday"
    assert why.profile > why.conversation > 0
    assert why.model + why.profile + why.conversation == pytest.approx(1)
    assert predictor.explain("for the first ")[0].order == 4
    assert predictor.explain("see you tomorow")[0].typo_cost > 0


def test_threads_may_share_a_predictor(predictor):
    def work(n):
        predictor.learn("zorblat again")
        predictor.observe(f"message {n}", "dana")
        return offered(predictor, "see you tomo")[0]

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(work, range(80))) == {"tomorrow"}
    assert {word.count for word in predictor.words()} == {80}


def test_suggesting_imports_nothing_heavy():
    script = """
import sys
from kbpredict import Predictor
assert Predictor().suggest("see you tomro")
assert not {"textual", "numpy", "sqlite_utils"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
    with Predictor() as predictor:
        predictor.learn("now there is a profile")
    subprocess.run([sys.executable, "-c", script], check=True)

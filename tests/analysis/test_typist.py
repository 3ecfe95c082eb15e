import pytest
from hypothesis import given
from hypothesis import strategies as st

from kbpredict.analysis.typist import keystrokes, type_message, words
from kbpredict.suggestion import Suggestion
from kbpredict.text.caret import CODE_WINDOW
from kbpredict.text.tokens import fold


def from_list(*ranked):
    """Suggests the listed words that begin with what follows the last space."""

    def suggest(text, k):
        start = text.rfind(" ") + 1
        fitting = [word for word in ranked if word.startswith(fold(text[start:]))]
        return [Suggestion(word, start, len(text), "completion") for word in fitting[:k]]

    return suggest


@pytest.mark.parametrize(
    ("message", "keys"),
    [
        ("Isn’t it half-done?", ["isn't", "it", "half", "done"]),
        ("@Dana see example.org at 5pm", ["dana", "see", "example", "org", "at", "pm"]),
        ("'html5', e.g. is_on", ["html", "e", "g", "is", "on"]),
        ("नमस्ते l'hôpital", ["नमस्ते", "l'", "hôpital"]),
        ("42 🎉 ℹ️ :)", []),
    ],
)
def test_the_words_are_all_the_letters_that_must_be_typed(message, keys):
    assert [word.key for word in words(message)] == keys


@given(st.text())
def test_spans_are_in_order_and_hold_their_words(message):
    end = 0
    for word in words(message):
        assert end <= word.start < word.end
        assert fold(message[word.start : word.end]) == word.key
        end = word.end


def test_there_is_a_keystroke_before_each_letter():
    assert list(keystrokes("hi, 2 you")) == ["", "h", "hi, 2 ", "hi, 2 y", "hi, 2 yo"]


def test_a_long_message_is_not_copied_whole_for_each_keystroke():
    assert max(map(len, keystrokes("word " * 2000))) == CODE_WINDOW


def test_taking_a_word_costs_one_key_and_gives_the_space_after_it():
    suggest = from_list("see", "you", "the", "a", "tomorrow", "then")
    tally = type_message("See you, zed tomorrow", suggest)
    assert tally.saved == (4 - 1) + (3 - 1) + 0 + (8 - 2)
    assert (tally.characters, tally.words) == (21, 4)
    assert (tally.top1, tally.top3, tally.top5) == (1, 2, 3)
    assert len(tally.seconds) == 1 + 1 + 3 + 2


def test_a_suggestion_that_would_eat_earlier_text_earns_nothing():
    assert (
        type_message("a tea", lambda text, k: [Suggestion("tea", 0, len(text), "next")]).saved == 0
    )


def test_a_suggestion_may_begin_before_the_word_if_it_keeps_that_text():
    assert type_message("w3c", from_list("w3c")).top1 == 1  # the c, after w3

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kbpredict import Suggestion
from kbpredict.editing import (
    Draft,
    accept,
    accept_ghost,
    accept_slot,
    backspace,
    ghost_text,
    type_text,
)


def draft(marked):
    return Draft(marked.replace("|", ""), marked.index("|"))


def shown(draft):
    return f"{draft.text[: draft.cursor]}|{draft.text[draft.cursor :]}"


def take(predictor, marked, word):
    before = draft(marked)
    offered = {each.text: each for each in predictor.suggest(before.text, before.cursor, k=9)}
    return accept(predictor, before, offered[word])


def type_each(draft, keys):
    for key in keys:
        draft = type_text(draft, key)
    return draft


THANKS = accept_ghost(draft("than|"), "ks")


def test_accepting_inside_a_word_leaves_no_tail(predictor):
    assert shown(take(predictor, "see you tomo|row", "tomorrow")) == "see you tomorrow |"


def test_a_space_that_was_there_is_reused_and_never_removed(predictor):
    accepted = take(predictor, "a goo| day", "good")
    assert shown(accepted) == "a good |day"
    assert shown(type_text(accepted, ",")) == "a good ,|day"


@pytest.mark.parametrize(
    ("keys", "result"),
    [
        ("!", "thanks!|"),
        ("!!", "thanks!!|"),
        ("...", "thanks...|"),
        (", you", "thanks, you|"),
        (": you", "thanks: you|"),
        (":)", "thanks :)|"),
        (";-) ok", "thanks ;-) ok|"),
        ("./run", "thanks ./run|"),
        ("(", "thanks (|"),
        ("2", "thanks 2|"),
        ("you !", "thanks you !|"),
        (" you", "thanks you|"),
        (" !", "thanks !|"),
        ("\nyou", "thanks\nyou|"),
    ],
)
def test_the_added_space_gives_way_only_to_closing_punctuation(keys, result):
    assert shown(type_each(THANKS, keys)) == result
    assert shown(type_text(THANKS, keys)) == result


def test_moving_the_cursor_makes_the_space_the_typists_own():
    moved = THANKS.synced("thanks ", 6).synced("thanks ", 7)
    assert shown(type_text(moved, "!")) == "thanks !|"


@given(st.text(" \n.:;)!-/aD1é🙂", max_size=12))
def test_typing_changes_nothing_but_the_added_space(keys):
    assert type_each(THANKS, keys).text in (f"thanks{keys}", f"thanks {keys}")


@pytest.mark.parametrize("marked", ["see you tomrorow|", "tomrorow| then", "ok tomrorow|, then"])
def test_backspace_after_a_correction_restores_what_was_typed(predictor, marked):
    before = draft(marked)
    best = predictor.suggest(before.text, before.cursor)[0]
    assert best.kind == "correction"
    assert backspace(predictor, accept(predictor, before, best)) == before


def test_backspace_otherwise_deletes_one_character(predictor):
    corrected = take(predictor, "see you tomrorow|", "tomorrow")
    assert shown(backspace(predictor, type_text(corrected, "x"))) == "see you tomorrow |"
    assert shown(backspace(predictor, THANKS)) == "thanks|"
    assert shown(backspace(predictor, draft("|a"))) == "|a"


def test_the_predictor_hears_of_corrections_that_are_kept_and_undone(predictor, monkeypatch):
    heard = []
    monkeypatch.setattr(predictor, "correction_accepted", lambda *pair: heard.append(("+", *pair)))
    monkeypatch.setattr(predictor, "correction_undone", lambda *pair: heard.append(("-", *pair)))
    backspace(predictor, accept(predictor, draft("teh|"), Suggestion("the", 0, 3, "correction")))
    backspace(predictor, accept(predictor, draft("th|"), Suggestion("the", 0, 2, "completion")))
    assert heard == [("+", "teh", "the"), ("-", "teh", "the")]


def test_two_quick_accepts_give_two_words(predictor):
    twice = accept_slot(predictor, accept_slot(predictor, draft("for the firs|")))
    assert shown(twice) == "for the first time |"


def test_an_empty_slot_changes_nothing(predictor):
    assert accept_slot(predictor, THANKS, slot=3, k=3) == THANKS
    assert accept_slot(predictor, THANKS, slot=-1) == THANKS


def test_ghost_text_only_extends_the_end_of_the_text(predictor):
    word = Suggestion("zorblat", 0, 4, "completion")
    assert ghost_text(predictor, draft("zorb|"), word) == "lat"
    assert ghost_text(predictor, draft("zor|b"), word) == ""
    assert ghost_text(predictor, draft("zrob|"), word._replace(kind="correction")) == ""
    assert ghost_text(predictor, draft("zorb|"), word._replace(text="Zorblat")) == ""


def test_a_phrase_is_taken_whole_or_word_by_word():
    assert shown(accept_ghost(draft("let m|"), "e know if")) == "let me know if |"
    assert shown(accept_ghost(draft("let m|"), "e know if", one_word=True)) == "let me |"
    assert shown(accept_ghost(draft("let me|"), " know if", one_word=True)) == "let me know |"
    assert accept_ghost(THANKS, "") == THANKS


def test_a_draft_survives_json(predictor):
    corrected = take(predictor, "see you tomrorow|", "tomorrow")
    assert Draft(**json.loads(json.dumps(corrected._asdict()))) == corrected

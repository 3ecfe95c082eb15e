import asyncio
import sqlite3
from contextlib import closing

import pytest
from ircd import PATIENCE
from prompt_toolkit import PromptSession
from prompt_toolkit.application import set_app
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.layout.processors import PasswordProcessor
from prompt_toolkit.output import DummyOutput

from kbpredict.integrations.prompt_toolkit import (
    PredictiveAutoSuggest,
    PredictiveCompleter,
    learning,
)

TAB, RIGHT, ENTER = "\t", "\x1b[C", "\r"


@pytest.fixture
def keys():
    with create_pipe_input() as pipe:
        yield pipe


@pytest.fixture
def session(predictor, keys):
    return PromptSession(
        input=keys,
        output=DummyOutput(),
        completer=PredictiveCompleter(predictor),
        auto_suggest=PredictiveAutoSuggest(predictor),
    )


async def until(look):
    async with asyncio.timeout(PATIENCE):
        while not look():
            await asyncio.sleep(0.01)


def learned(predictor):
    return {word.text: word.count for word in predictor.words()}


@pytest.mark.parametrize("typed", ["See you tomo", "See you tomorow"])
async def test_tab_takes_a_completion_or_a_correction(session, keys, typed):
    answer = asyncio.create_task(session.prompt_async())
    keys.send_text(typed)
    await until(lambda: session.default_buffer.complete_state)
    keys.send_text(f"{TAB}!{ENTER}")
    assert await answer == "See you tomorrow!"


async def test_right_takes_the_ghost_text(session, keys):
    answer = asyncio.create_task(session.prompt_async())
    keys.send_text("See you tomo")
    await until(lambda: session.default_buffer.suggestion)
    keys.send_text(RIGHT + ENTER)
    assert (await answer).startswith("See you tomorrow")


@pytest.mark.parametrize(
    ("before", "after", "result"),
    [
        ("have a goo", " day", "have a good day"),
        ("see you tomo", "row", "see you tomorrow"),
        ("see you tomo", ", ok", "see you tomorrow, ok"),
        ("see you tomo", " ", "see you tomorrow "),
    ],
)
def test_a_completion_fits_what_follows_the_cursor(predictor, before, after, result):
    document = Document(before + after, len(before))
    best, *_ = PredictiveCompleter(predictor).get_completions(document, CompleteEvent())
    assert before[: len(before) + best.start_position] + best.text + after == result


def test_a_correction_has_no_ghost_text(predictor, session):
    ghost = session.auto_suggest.get_suggestion(session.default_buffer, Document("see you tomorow"))
    assert ghost is None


def test_each_accepted_line_is_learned_within_the_block(predictor, session, keys):
    keys.send_text(f"zorblat{ENTER}zorblat{ENTER}abandoned\x03outside{ENTER}")
    with learning(predictor, session.default_buffer):
        assert [session.prompt(), session.prompt()] == ["zorblat", "zorblat"]
        with pytest.raises(KeyboardInterrupt):
            session.prompt()
    assert session.prompt() == "outside"
    assert learned(predictor) == {"zorblat": 2}


@pytest.mark.parametrize(
    "masking", [{"is_password": True}, {"input_processors": [PasswordProcessor()]}]
)
async def test_a_password_prompt_suggests_and_learns_nothing(predictor, session, keys, masking):
    buffer = session.default_buffer
    with learning(predictor, buffer):
        answer = asyncio.create_task(session.prompt_async(**masking))
        keys.send_text("correct horse batt")
        await until(lambda: buffer.text.endswith("batt"))
        with set_app(session.app):
            assert not list(session.completer.get_completions(buffer.document, CompleteEvent()))
            assert session.auto_suggest.get_suggestion(buffer, buffer.document) is None
        keys.send_text(ENTER)
        assert await answer == "correct horse batt"
    assert learned(predictor) == {}


def test_a_locked_profile_does_not_hold_up_the_prompt(predictor, session, keys, home):
    predictor.learn("hello")
    with closing(sqlite3.connect(home / "profile.db")) as rival:
        rival.execute("BEGIN IMMEDIATE")
        with learning(predictor, session.default_buffer):
            keys.send_text(f"zorblat{ENTER}")
            assert session.prompt() == "zorblat"
            rival.rollback()
    assert "zorblat" in learned(predictor)

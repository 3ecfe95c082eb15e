import re

import pytest
from driving import press, screen, sees

from kbpredict.locations import data_folder
from kbpredict.settings import Settings
from kbpredict.tui.chat import ChatApp


@pytest.fixture
def app(predictor, kbpredict, tmp_path):
    """A chat with one more model on its command line, and one in the data folder."""
    kept = data_folder() / "models"
    kept.mkdir(parents=True)
    kbpredict("train", "-", "-o", "pirate.db", input="thank ye kindly\n" * 20)
    kbpredict("train", "-", "-o", kept / "bard.db", input="thank thee kindly\n" * 20)
    (kept / "broken.db").write_text("not a model")
    return ChatApp(predictor, Settings(), models=[tmp_path / "pirate.db"])


async def open_lab(pilot):
    await press(pilot, "{ctrl+l}")
    await sees(pilot, "merged")
    return pilot.app.screen.input


def offered(box):
    return [suggestion.text for suggestion in box.suggestions]


async def test_each_model_answers_alone_and_then_all_merged_by_rank(app):
    async with app.run_test() as pilot:
        box = await open_lab(pilot)
        await press(pilot, "thank ")
        firsts = []
        for _ in range(3):
            await press(pilot, "{down}")
            firsts.append(offered(box)[0])
        assert firsts == ["you", "ye", "thee"]
        await press(pilot, "{down}" + "{pageup}" * 3)
        assert len(offered(box)) == 6
        assert set(firsts) <= set(offered(box))
        assert re.search(r"ye +- +#1 +-", screen(app))


async def test_the_panel_explains_and_times_and_the_chat_is_left_as_it_was(app, predictor):
    async with app.run_test() as pilot:
        await open_lab(pilot)
        await press(pilot, "see you tomro")
        assert re.search(r"tomorrow .* 100% .* correction", screen(app))
        assert re.search(r"top 3 in \d+\.\d\d ms", screen(app))
        await press(pilot, "{ctrl+r}")
        assert "correction" not in screen(app)
        await press(pilot, "{ctrl+g}{enter}{escape}")
        await sees(pilot, "keys saved")
        assert "tomro" not in screen(app)
    assert predictor.words() == predictor.blocked() == []

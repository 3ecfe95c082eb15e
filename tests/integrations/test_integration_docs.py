import inspect
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

from kbpredict.integrations.server import keystroke_methods, profile_methods

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/integrations.md").read_text("utf-8")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page, re.S)


@pytest.mark.parametrize("name", ["integrations.md", "arpa.md"])
def test_each_command_prints_what_the_page_shows(name, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.delenv("WEECHAT_HOME", raising=False)
    shutil.copy(ROOT / "tests/training/data/tea.arpa", tmp_path / "corpus.arpa")
    console = "".join(blocks((ROOT / "docs" / name).read_text("utf-8"), "console"))
    examples = re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", console, re.M)
    assert examples
    for command, shown in examples:
        printed = subprocess.check_output(command, shell=True, cwd=tmp_path, text=True)
        assert printed == shown or not shown


def test_the_prompt_toolkit_example_reads_and_learns_a_line(predictor):
    (example,) = blocks(PAGE, "python")
    with create_pipe_input() as keys, create_app_session(keys, DummyOutput()):
        keys.send_text("zorblat\r")
        exec(example, {})
    assert [word.text for word in predictor.words()] == ["zorblat"]


def test_the_tables_give_every_method_with_its_params(predictor):
    documented = {
        name: params.strip()
        for names, params in re.findall(r"^\| (`\w+`(?:, `\w+`)*) \|(.*?)\|.*\|$", PAGE, re.M)
        for name in re.findall(r"\w+", names)
    }
    served = {
        name: ", ".join(
            parameter.name + "?" * (parameter.default is not parameter.empty)
            for parameter in inspect.signature(method).parameters.values()
        )
        for name, method in {**keystroke_methods(predictor), **profile_methods(predictor)}.items()
    }
    assert documented == served

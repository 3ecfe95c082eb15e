"""The manual's examples run, and print what it shows."""

import os
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from manual import ROOT, blocks, page
from offers import send

from kbpredict.locations import SHIPPED_MODEL

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize(
    "path", [p for p in PAGES if "```console" in p.read_text("utf-8")], ids=lambda p: p.name
)
def test_each_command_prints_what_the_page_shows(path, tmp_path, monkeypatch, program):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.delenv("WEECHAT_HOME", raising=False)
    shutil.copy(ROOT / "tests/training/data/tea.arpa", tmp_path / "corpus.arpa")
    console = "".join(blocks(path.read_text("utf-8"), "console"))
    examples = re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", console, re.M)
    assert examples
    for command, shown in examples:
        if command.startswith("sqlite3 "):
            program("sqlite3")
        printed = subprocess.check_output(command, shell=True, cwd=tmp_path, text=True)
        assert printed == shown or not shown


@pytest.mark.parametrize("example", blocks(page("library.md"), "python"))
def test_the_library_examples_hold(example):
    exec(example, {})


def test_the_readme_example_prints_what_its_comment_says(capsys):
    (example,) = blocks(page("../README.md"), "python")
    exec(example, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"print.*# (.*)", example)


def test_the_queries_over_both_files_answer(predictor, profile):
    send(predictor, "ship it zorblat", 2)
    readable, learned = blocks(page("formats.md"), "sql")
    with closing(sqlite3.connect(profile)) as db:
        db.execute("ATTACH ? AS model", (f"{SHIPPED_MODEL}",))
        assert db.execute(readable).fetchone()[0] == "time"
        assert db.execute(learned).fetchone() == ("<s> ship it", "zorblat", 2, 0)


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_every_link_leads_somewhere(path):
    for target, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", path.read_text("utf-8")):
        linked = path.parent / (target or path.name)
        assert linked.exists()
        titles = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.M)
        assert not heading or heading in [
            re.sub(r"[^\w-]", "", t.lower().replace(" ", "-")) for t in titles
        ]

import os
import random
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import closing
from pathlib import Path

import pytest
from offers import offered, send

from kbpredict import KbpredictError, Predictor, schema
from kbpredict.locations import SHIPPED_MODEL

RELEASED = Path(__file__).parent / "data"


def start(script, *args):
    source = f"import sys\nfrom kbpredict import *\n{script}"
    command = [sys.executable, "-u", "-c", source, *map(str, args)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def counts():
    with Predictor() as predictor:
        return {word.text: word.count for word in predictor.words()}


def sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def test_four_processes_create_and_fill_one_profile_with_nothing_lost():
    script = "p = Predictor()\nfor _ in range(100): p.learn('shared ' + sys.argv[1])"
    names = ["north", "south", "east", "west"]
    for process in [start(script, name) for name in names]:
        process.communicate()
        assert process.returncode == 0
    assert counts() == {"shared": 400, **dict.fromkeys(names, 100)}


def test_every_message_whose_learn_returned_survives_a_kill(profile):
    chance, stored = random.Random(0), 0
    for _ in range(15):
        process = start("p = Predictor()\nwhile True: p.learn('first then last'); print()")
        process.stdout.readline()
        time.sleep(chance.uniform(0, 0.03))
        process.kill()
        returned = 1 + len(process.stdout.readlines())
        process.communicate()
        now = counts()
        assert now["first"] == now["last"]
        assert now["last"] - stored in (returned, returned + 1)
        stored = now["last"]
    assert sql(profile, "PRAGMA integrity_check") == [("ok",)]


@pytest.mark.parametrize("mode", ["NORMAL", "EXCLUSIVE"])
def test_a_locked_profile_does_not_fail_a_keystroke(profile, mode):
    with Predictor() as first:
        first.learn("zorblat")
    with closing(sqlite3.connect(profile, isolation_level=None)) as holder, Predictor() as typing:
        holder.executescript(f"PRAGMA locking_mode = {mode}; BEGIN EXCLUSIVE; DELETE FROM my_word")
        assert offered(typing, "thank ")[0] == "you"
        holder.close()
        assert "zorblat" in offered(typing, "zor")
        assert typing.problem is None


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[: len(data) // 2],
        lambda data: b"garbage" * 999,
        lambda data: data[:4096].ljust(len(data), b"\xff"),
    ],
    ids=["truncated", "overwritten", "header only"],
)
def test_a_damaged_profile_is_set_aside_with_one_message(profile, caplog, damage):
    with Predictor() as predictor:
        predictor.learn("zorblat")
    profile.write_bytes(damaged := damage(profile.read_bytes()))
    with Predictor() as predictor:
        assert offered(predictor, "thank ")[0] == "you"
        assert predictor.learn("quuxify")
        assert "quuxify" in offered(predictor, "quu")
        (aside,) = profile.parent.glob("*.damaged-*[0-9]")
        assert str(aside) in predictor.problem
    assert aside.read_bytes() == damaged
    assert len(caplog.records) == 1


def test_learning_first_also_starts_afresh(profile):
    profile.write_bytes(b"garbage" * 999)
    with Predictor() as predictor:
        assert predictor.learn("quuxify")
    assert counts() == {"quuxify": 1}


@pytest.mark.parametrize(
    ("change", "cause"), [("user_version = 99", "newer"), ("application_id = 7", "not a kbpredict")]
)
def test_a_newer_or_foreign_file_is_left_untouched(profile, change, cause):
    with Predictor() as predictor:
        predictor.learn("zorblat")
    sql(profile, f"PRAGMA {change}")
    before = profile.read_bytes()
    with Predictor() as predictor:
        assert offered(predictor, "thank ")[0] == "you"
        assert cause in predictor.problem
        with pytest.raises(KbpredictError, match=cause):
            predictor.learn("more")
    assert profile.read_bytes() == before


FAILED_LEARNING = """
try:
    while True: p.learn(" ".join("".join(random.choices("aeioubdklm", k=6)) for _ in range(20)))
except KbpredictError as error:
    print(error)
print(p.suggest("zor")[0].text)
"""


def test_a_full_disk_costs_learning_but_not_typing_or_what_was_learned(profile):
    script = """
import random, resource, signal
p = Predictor()
p.learn("zorblat")
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))
"""
    error, word = start(script + FAILED_LEARNING).communicate()[0].splitlines()
    assert error.startswith("cannot write to the profile")
    assert word == "zorblat"
    assert counts()["zorblat"] == 1


def test_a_read_only_folder_costs_learning_but_not_typing():
    # Permissions do not bind root, who therefore warms up and then becomes someone else.
    script = """
import logging, os, random
warm = Predictor(profile=":memory:")
warm.learn("zorblat"), warm.suggest("zor"), warm.suggest("z"), warm.suggest("zorb")
p = Predictor(profile=sys.argv[1])
if os.geteuid() == 0: os.setuid(65534)
"""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "profile.db")
        with Predictor(profile=path) as predictor:
            predictor.learn("zorblat")
        path.chmod(0o444)
        os.chmod(folder, 0o555)  # noqa: PTH101
        error, word = start(script + FAILED_LEARNING, path).communicate()[0].splitlines()
    assert error.startswith("cannot write to the profile")
    assert word == "zorblat"


def test_a_profile_removed_while_open_is_started_again(predictor, profile):
    predictor.learn("zorblat")
    for file in profile.parent.glob("profile.db*"):
        file.unlink()
    predictor.learn("quuxify")
    assert counts() == {"quuxify": 1}


def test_a_model_named_as_the_profile_is_not_harmed(tmp_path):
    model = Path(shutil.copy(SHIPPED_MODEL, tmp_path))
    with Predictor(profile=model) as predictor, pytest.raises(KbpredictError, match="profile"):
        predictor.learn("hello")
    assert model.read_bytes() == SHIPPED_MODEL.read_bytes()


def test_a_path_may_hold_any_character(tmp_path):
    path = tmp_path / "new folder" / "é?#%20.db"
    with Predictor(profile=path) as predictor:
        send(predictor, "zorblat")
    assert [file.name for file in path.parent.iterdir()] == [path.name]


@pytest.mark.parametrize("version", range(1, schema.PROFILE.version + 1))
def test_a_profile_of_each_released_version_opens_whole(profile, version):
    shutil.copy(RELEASED / f"profile-{version}.db", profile)
    with Predictor() as predictor:
        assert offered(predictor, "ship it ")[0] == "friday"
        assert predictor.blocked() == ["moist"]
        assert predictor.shortcuts() == {"brb": "be right back"}
        predictor.learn("ship it friday")
    assert counts() == {"ship": 4, "it": 4, "friday": 4}
    assert sql(profile, "PRAGMA user_version") == [(schema.PROFILE.version,)]


def test_a_pause_holds_even_if_the_profile_was_locked_when_first_read(profile):
    with Predictor() as first:
        first.pause()
    with closing(sqlite3.connect(profile, check_same_thread=False)) as other, Predictor() as late:
        other.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
        release = threading.Timer(0.2, other.close)
        release.start()
        assert not late.learn("off the record")
        release.join()
        assert late.words() == []


def test_a_locked_profile_is_not_exported_as_an_empty_one(profile, tmp_path):
    with Predictor() as first:
        first.learn("ship it")
    with closing(sqlite3.connect(profile)) as other, Predictor() as late:
        other.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
        with pytest.raises(KbpredictError, match="locked"):
            late.export(tmp_path / "backup.jsonl")

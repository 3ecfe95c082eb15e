import os
import shutil
import subprocess
import sys

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """An empty home folder, so that no test can reach a real profile or settings file."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("XDG_DATA_HOME", str(folder / "data"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(folder / "config"))
    for name in list(os.environ):
        if name.startswith("KBPREDICT_"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("KBPREDICT_PROFILE", str(folder / "profile.db"))
    return folder


@pytest.fixture(scope="session")
def program():
    """Finds a system program. Without it a test is skipped, except in CI, where it fails."""

    def find(name):
        if path := shutil.which(name) or shutil.which(name, path="/usr/sbin"):
            return path
        return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"install {name} to run this")

    return find


@pytest.fixture
def kbpredict(tmp_path):
    """Runs the real command in the test's folder, and checks how it ended."""

    def run(*args, input="", ok=True):
        command = [sys.executable, "-m", "kbpredict", *map(str, args)]
        done = subprocess.run(
            command, input=input, capture_output=True, encoding="utf-8", cwd=tmp_path, check=False
        )
        assert (done.returncode == 0) == ok, done.stderr
        assert ok or len(done.stderr.splitlines()) == 1, done.stderr
        return done

    return run


@pytest.fixture
def predictor():
    """The shipped model with an empty profile on disk."""
    from kbpredict import Predictor

    with Predictor() as opened:
        yield opened


@pytest.fixture
def profile(home):
    """The path of the profile that `predictor` and `kbpredict` use."""
    return home / "profile.db"

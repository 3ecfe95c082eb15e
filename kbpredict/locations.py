"""Where the model and the profile are, unless the caller says otherwise."""

import os
from pathlib import Path

SHIPPED_MODEL = Path(__file__).parent / "data" / "english.db"

StrPath = str | os.PathLike[str]


def data_folder() -> Path:
    import platformdirs  # 8 ms that a caller with a profile of its own need not pay

    return platformdirs.user_data_path("kbpredict", appauthor=False)


def model_path(given: StrPath | None = None) -> Path:
    return Path(given or os.environ.get("KBPREDICT_MODEL") or SHIPPED_MODEL).expanduser()


def profile_path(given: StrPath | None = None) -> Path:
    chosen = given or os.environ.get("KBPREDICT_PROFILE") or data_folder() / "profile.db"
    return Path(chosen).expanduser()

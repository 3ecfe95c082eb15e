"""The settings file: one TOML file in the platform's config folder, checked key by key."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from platformdirs import user_config_path

from kbpredict.errors import InputError
from kbpredict.predictor import Predictor
from kbpredict.ranking.keyboards import LAYOUTS

MAX_SUGGESTIONS = 9

# Each action of the TUI and its keys, in Textual's names. These all arrive through tmux.
INPUT_KEYS = {
    "accept": "tab",
    "highlight_next": "shift+tab",
    **{f"accept_{n}": f"f{n}" for n in range(1, MAX_SUGGESTIONS + 1)},
    "accept_phrase": "right",
    "accept_word": "ctrl+right",
    "block": "ctrl+g",
    "undo": "ctrl+z",
    "send": "enter",
    "newline": "ctrl+j,shift+enter",
    "recall_older": "up",
    "recall_newer": "down",
    "copy_last": "ctrl+o",
}
CHAT_KEYS = {
    "scroll_up": "pageup",
    "scroll_down": "pagedown",
    "next_conversation": "ctrl+n",
    "previous_conversation": "ctrl+p",
    "lab": "ctrl+l",
    "quit": "ctrl+q",
}
DEFAULT_KEYS = INPUT_KEYS | CHAT_KEYS

# A key that types no character: a named one, or a letter or digit with more than Shift.
_KEY = r"""(?x)
    (alt\+)?(ctrl\+)?(shift\+)?(super\+)?
    ( tab|enter|escape|backspace|delete|insert|home|end|page(up|down)|up|down|left|right
    | f([1-9]|1[0-9]|2[0-4]) | (?<=\+)(?<!^shift\+)([a-z0-9@]|space) )
"""


class Settings(NamedTuple):
    """What the file says, with a default for all that it leaves out."""

    suggestions: int = 3
    model: Path | None = None
    layout: str = "qwerty"
    word_filter: bool = True
    private: tuple[str, ...] = ()  # conversations that are never learned from
    theme: str | None = None
    keys: Mapping[str, str] = {}  # only the actions that were rebound

    def predictor(
        self, model: str | Path | None = None, profile: str | Path | None = None
    ) -> Predictor:
        """A predictor with these settings. An argument outranks the environment, then the file."""
        return Predictor(
            model or os.environ.get("KBPREDICT_MODEL") or self.model,
            profile,
            layout=self.layout,
            word_filter=self.word_filter,
            private=self.private,
        )


# For each setting: a test of its value, and what to ask for when the test fails.
_RULES: dict[str, tuple[Callable[[Any], bool], str]] = {
    "suggestions": (
        lambda value: type(value) is int and 1 <= value <= MAX_SUGGESTIONS,
        f"a whole number from 1 to {MAX_SUGGESTIONS}",
    ),
    "model": (lambda value: isinstance(value, str) and value != "", "a path in quotes"),
    "layout": (lambda value: value in tuple(LAYOUTS), f"one of {', '.join(LAYOUTS)}"),
    "word_filter": (lambda value: isinstance(value, bool), "true or false"),
    "private": (
        lambda value: isinstance(value, list) and all(isinstance(name, str) for name in value),
        'a list of names, such as ["#family"]',
    ),
    "theme": (lambda value: isinstance(value, str), "the name of a Textual theme, in quotes"),
    "keys": (lambda value: isinstance(value, dict), "a table that starts with [keys]"),
}


def settings_path() -> Path:
    """Where the file is, or would be."""
    return user_config_path("kbpredict", appauthor=False) / "settings.toml"


def load_settings() -> Settings:
    """The user's settings, or the defaults if there is no file."""
    path = settings_path()
    if not path.exists():
        return Settings()
    import tomllib  # several milliseconds, which most runs of `kbpredict suggest` need not pay

    try:
        return _parse(tomllib.loads(path.read_text("utf-8-sig")), path.parent)
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8, which TOML requires; save it as UTF-8") from None
    except (tomllib.TOMLDecodeError, InputError) as error:
        raise InputError(f"{path}: {error}") from None


def _parse(table: dict[str, Any], folder: Path) -> Settings:
    for name, value in table.items():
        _check_name(name, "setting", _RULES)
        is_valid, wanted = _RULES[name]
        if not is_valid(value):
            raise InputError(f"{name} cannot be {value!r}; make it {wanted}")
    _check_keys(table.get("keys", {}))
    if "model" in table:
        table["model"] = folder / os.path.expanduser(table["model"])  # noqa: PTH111 (never raises)
    table["private"] = tuple(table.get("private", ()))
    return Settings(**table)


def _check_keys(rebound: dict[str, Any]) -> None:
    owners: dict[str, str] = {}
    for action, keys in (DEFAULT_KEYS | rebound).items():
        _check_name(action, "action in [keys]", DEFAULT_KEYS)
        for key in str(keys).split(","):
            if not re.fullmatch(_KEY, key):
                raise InputError(
                    f'keys.{action} cannot be {keys!r}; name keys that type nothing: "ctrl+t,f12"'
                )
            if owners.setdefault(key, action) != action:
                raise InputError(f"{key} is the key of both {owners[key]} and {action}; move one")


def _check_name(name: str, what: str, known: Iterable[str]) -> None:
    if name not in known:
        raise InputError(f"there is no {what} named {name!r}; choose from {', '.join(known)}")

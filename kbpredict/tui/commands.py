"""The slash commands that manage the profile. Each returns the line to show."""

import re
from collections.abc import Callable
from os.path import expanduser
from pathlib import Path
from typing import NamedTuple

from kbpredict.errors import InputError
from kbpredict.predictor import Predictor

_LISTED_WORDS = 30


class Command(NamedTuple):
    """What /help says of a command, and what it does with the rest of the line."""

    arguments: str  # in brackets if they may be left out
    summary: str
    run: Callable[[Predictor, str], str]
    uses_files: bool = False


def split_command(line: str) -> tuple[str, str]:
    """The name of a slash command and the rest of the line; both are empty for a message."""
    match = re.fullmatch(r"(/\w+)(\s.*)?", line.strip(), re.DOTALL)
    return (match[1].lower(), (match[2] or "").strip()) if match else ("", "")


def run_command(predictor: Predictor, name: str, argument: str) -> str:
    """Check that a command has the argument it needs, or none if it takes none, and run it."""
    command = COMMANDS[name]
    optional = command.arguments.startswith("[")
    if bool(argument) != bool(command.arguments) and not optional:
        raise InputError(f"write it as: {name} {command.arguments}".rstrip())
    try:
        return command.run(predictor, argument)
    except OSError as error:
        raise InputError(f"cannot use {argument}: {error.strerror}") from error


def _calls(method: Callable[..., object], reply: str) -> Callable[[Predictor, str], str]:
    def run(predictor: Predictor, words: str) -> str:
        method(predictor, *words.split())
        return reply

    return run


def _words(predictor: Predictor, limit: str) -> str:
    if limit and not (limit.isdecimal() and len(limit) < 10):
        raise InputError("say how many words to list, as in /words 100")
    _require_shown(predictor)
    words = predictor.words(int(limit or _LISTED_WORDS))
    listed = (f"{word.count:>5}  {word.last_used}  {word.text}" for word in words)
    return "\n".join([" uses  last used   word", *listed]) if words else "Nothing is learned yet."


def _blocked(predictor: Predictor, _: str) -> str:
    _require_shown(predictor)
    return ", ".join(predictor.blocked()) or "No word is blocked."


def _shortcuts(predictor: Predictor, _: str) -> str:
    _require_shown(predictor)
    listed = (f"{trigger} » {phrase}" for trigger, phrase in predictor.shortcuts().items())
    return "\n".join(listed) or "No shortcuts yet. Try: /shortcut brb be right back"


def _shortcut(predictor: Predictor, argument: str) -> str:
    trigger, _, phrase = argument.partition(" ")
    if not phrase and trigger.lower() not in predictor.shortcuts():
        raise InputError(f"there is no shortcut {trigger}; add a phrase to make one")
    predictor.shortcut(trigger, phrase.strip() or None)
    return f"Typing {trigger} now offers that phrase." if phrase else f"Removed {trigger}."


def _export(predictor: Predictor, file: str) -> str:
    path = _path(file)
    predictor.export(path)
    return f"Exported to {path}."


def _merge(predictor: Predictor, file: str) -> str:
    path = _path(file)
    return f"Merged {path}." if predictor.merge(path) else f"{path} was merged before."


def _reset(predictor: Predictor, answer: str) -> str:
    if answer != "yes":
        return "Erase all learned words, blocks and shortcuts for good?\nTo go ahead: /reset yes"
    predictor.reset()
    return "Your profile is empty again."


def _require_shown(predictor: Predictor) -> None:
    if predictor.hidden:
        raise InputError("your words are hidden; /show brings them back")


def _path(file: str) -> Path:
    return Path(expanduser(file.strip("'\""))).absolute()  # noqa: PTH111 (this one never raises)


COMMANDS = {
    "/forget": Command("WORD…", "unlearn", _calls(Predictor.forget, "Forgotten.")),
    "/block": Command("WORD…", "never suggest", _calls(Predictor.block, "Blocked.")),
    "/unblock": Command("WORD…", "suggest again", _calls(Predictor.unblock, "Unblocked.")),
    "/blocked": Command("", "list blocked words", _blocked),
    "/words": Command("[N]", "list learned words", _words),
    "/shortcut": Command("WORD [TEXT]", "set or remove", _shortcut),
    "/shortcuts": Command("", "list shortcuts", _shortcuts),
    "/export": Command("FILE", "save your profile", _export, uses_files=True),
    "/merge": Command("FILE", "add a saved one", _merge, uses_files=True),
    "/import": Command("FILE", "the same", _merge, uses_files=True),
    "/reset": Command("[yes]", "erase your profile", _reset),
    "/pause": Command("", "stop learning", _calls(Predictor.pause, "Learning is off.")),
    "/resume": Command("", "learn again", _calls(Predictor.resume, "Learning is on.")),
    "/hide": Command("", "hide your words", _calls(Predictor.hide, "Your words are hidden.")),
    "/show": Command("", "show them again", _calls(Predictor.show, "Your words are back.")),
}

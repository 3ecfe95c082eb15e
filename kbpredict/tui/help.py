"""What /help says."""

from collections.abc import Mapping
from itertools import zip_longest

from kbpredict.tui.commands import Command
from kbpredict.tui.display import key_label

_KEYS = {
    "accept": "take the highlighted",
    "highlight_next": "move the highlight",
    "accept_1": "take the first, etc.",
    "accept_phrase": "take the ghost text",
    "accept_word": "take one word of it",
    "block": "block the highlighted",
    "undo": "undo",
    "newline": "break the line",
    "recall_older": "recall a message",
    "copy_last": "copy your last one",
    "scroll_up": "scroll back",
    "next_conversation": "next conversation",
    "lab": "compare models",
    "quit": "quit",
}
_COLUMN = 37


def help_text(keys: Mapping[str, str], commands: Mapping[str, Command], width: int) -> str:
    """The keys as they are bound and the commands: side by side if the width allows."""
    left = [f"{key_label(keys[action]):<11} {summary}" for action, summary in _KEYS.items()]
    right = [f"{f'{name} {each.arguments}':<15} {each.summary}" for name, each in commands.items()]
    if width < 2 * _COLUMN:
        return "\n".join([*left, "", *right])
    return "\n".join(f"{a:<{_COLUMN - 2}}{b}" for a, b in zip_longest(left, right, fillvalue=""))


def welcome_text(keys: Mapping[str, str]) -> str:
    accept, move = key_label(keys["accept"]), key_label(keys["highlight_next"])
    return f"{accept} takes the highlighted word, {move} picks another. See /help."

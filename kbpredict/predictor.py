"""The public API."""

import os
import threading
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Self, TextIO

from kbpredict.errors import InputError
from kbpredict.locations import StrPath, profile_path
from kbpredict.model.reader import Model
from kbpredict.profile.batch import Batch, safe
from kbpredict.profile.file import ProfileFile
from kbpredict.profile.reader import LearnedWord, ProfileReader
from kbpredict.profile.writer import ProfileWriter
from kbpredict.ranking.conversation import Conversation
from kbpredict.ranking.keyboards import LAYOUTS
from kbpredict.ranking.mixture import Candidate
from kbpredict.ranking.phrases import continue_phrase
from kbpredict.ranking.ranker import Ranker
from kbpredict.suggestion import Explanation, Kind, Suggestion
from kbpredict.text.caret import Caret, read_caret
from kbpredict.text.case import restore_case
from kbpredict.text.tokens import fold, is_word, scan

if TYPE_CHECKING:
    from kbpredict.profile.history import Summary

MAX_CONVERSATIONS = 100  # beyond that, the one silent for longest is let go
MAX_SUGGESTIONS = 1_000_000
UNDONE_VOTES = -3  # takes back the accept that came before, and counts twice against


class Predictor:
    """Suggests words from a model, from what I have sent, and from what others have just said.

    `model` defaults to $KBPREDICT_MODEL or the shipped one, and `profile` to $KBPREDICT_PROFILE or
    the user's own; ":memory:" stores nothing. Nothing sent to a conversation named in `private`
    is learned. Any thread may call any method.
    """

    def __init__(
        self,
        model: StrPath | None = None,
        profile: StrPath | None = None,
        *,
        layout: str = "qwerty",
        word_filter: bool = True,
        private: Iterable[str] = (),
    ) -> None:
        if layout not in LAYOUTS:
            raise InputError(f"no keyboard layout '{layout}'; choose from {', '.join(LAYOUTS)}")
        self.model = Model(model)
        self._file = ProfileFile(profile_path(profile))
        self._profile = ProfileReader(self._file)
        self._writer = ProfileWriter(self._file, self.model.form)
        self._ranker = Ranker(self.model, self._profile, layout, word_filter)
        self._word_filter = word_filter
        self._private = frozenset(name.casefold() for name in _several(private))
        self._rooms: dict[str | None, Conversation] = {}
        self._lock = threading.Lock()  # over what is in memory; never held during a write

    # Suggesting

    def suggest(
        self, text: str, cursor: int | None = None, k: int = 3, conversation: str | None = None
    ) -> list[Suggestion]:
        """Up to k edits for the word at the cursor, which defaults to the end. Best first."""
        return [suggestion for suggestion, _ in self._offers(text, cursor, k, conversation)]

    def explain(
        self, text: str, cursor: int | None = None, k: int = 3, conversation: str | None = None
    ) -> list[Explanation]:
        """The same suggestions, each with its reasons."""
        return [c.explain(offer) for offer, c in self._offers(text, cursor, k, conversation)]

    def continuation(
        self, text: str, cursor: int | None = None, conversation: str | None = None
    ) -> str:
        """The rest of this word and the words after it, to insert at the end; "" when unsure."""
        if _position(text, cursor) < len(text):
            return ""
        with self._lock:
            preferences, room = self._profile.preferences(), self._rooms.get(conversation)
            return continue_phrase(
                text,
                lambda caret: self._ranker.rank(caret, 1, room, preferences),
                preferences.capitals,
            )

    def _offers(
        self, text: str, cursor: int | None, k: int, conversation: str | None
    ) -> list[tuple[Suggestion, Candidate]]:
        if not 0 <= k <= MAX_SUGGESTIONS:
            raise InputError(f"k must be from 0 to {MAX_SUGGESTIONS:,}, not {k}")
        caret = read_caret(text, _position(text, cursor))
        if caret is None or not k:
            return []
        with self._lock:
            preferences = self._profile.preferences()
            best, _ = self._ranker.rank(caret, k, self._rooms.get(conversation), preferences)
        exact: Kind = "completion" if caret.prefix else "next"
        offers = [
            _offer(c, "correction" if c.typo else exact, caret, preferences.capitals) for c in best
        ]
        if not preferences.hidden and (phrase := preferences.shortcuts.get(caret.prefix)):
            shortcut = _offer(Candidate(fold(phrase), phrase), "shortcut", caret, capitals=False)
            offers = [shortcut, *(o for o in offers if o[1].key != shortcut[1].key)][:k]
        return offers

    # Learning

    def learn(self, text: str, conversation: str | None = None) -> bool:
        """Store one of my own sent messages, less its secrets. False if nothing was stored."""
        with self._lock:
            if room := self._rooms.get(conversation):
                room.speakers.say(text)
            # Whatever this message does not vouch for must not be stored with a later one.
            votes, self._ranker.votes = self._ranker.votes, Counter()
        batch = Batch()
        if self.paused or self._is_private(conversation) or not batch.add(safe(text, conversation)):
            return False
        batch.add_corrections(votes)
        return self._writer.add(batch, live=True)

    def learn_history(
        self,
        paths: StrPath | Iterable[StrPath],
        me: Iterable[str] = (),
        *,
        column: str | None = None,
        dry_run: bool = False,
    ) -> "Summary":
        """Learn my messages from text files and chat logs, all or nothing, and each only once."""
        from kbpredict.profile.history import stage_history

        self._refuse_if_paused()
        files = map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths)
        batch, summary = stage_history(
            files, _several(me), self._profile.marks(), self._is_private, column
        )
        if not dry_run and (batch.counts or batch.marks) and not self._writer.add(batch):
            raise InputError("another import has just read the same logs; run this one again")
        return summary

    def observe(
        self, text: str, speaker: str | None = None, conversation: str | None = None
    ) -> None:
        """Note someone else's message and name, in memory, for this conversation only."""
        with self._lock:
            room = self._rooms.pop(conversation, None) or Conversation(self._word_filter)
            self._rooms[conversation] = room
            if len(self._rooms) > MAX_CONVERSATIONS:
                del self._rooms[next(iter(self._rooms))]
            room.hear(text, speaker, conversation)

    def correction_accepted(self, typed: str, word: str) -> None:
        """Counts at once, and is stored with the next message if that shows it is safe to."""
        self._vote(typed, word, 1)

    def correction_undone(self, typed: str, word: str) -> None:
        """Counts against that correction, likewise."""
        self._vote(typed, word, UNDONE_VOTES)

    def _vote(self, typed: str, word: str, votes: int) -> None:
        if not self.paused:
            with self._lock:
                self._ranker.votes[fold(typed), fold(word)] += votes

    # Control

    def forget(self, *words: str) -> None:
        """Erase these words, and all that holds them, from the file. They can be learned again."""
        keys = _keys(words)
        keys += [t.key for key in keys for t in scan(key) if t.is_word and t.key != key]
        keys += [f"{key}'s" for key in keys]
        with self._lock:
            for room in self._rooms.values():
                room.forget(keys)
            for pair in [pair for pair in self._ranker.votes if set(pair) & set(keys)]:
                del self._ranker.votes[pair]
        self._writer.forget(keys)

    def block(self, *words: str) -> None:
        """Never suggest these words, from any source."""
        self._writer.block(_keys(words))

    def unblock(self, *words: str) -> None:
        self._writer.unblock(_keys(words))

    def blocked(self) -> list[str]:
        return sorted(filter(None, self._profile.preferences().blocked.values()))

    def words(self, limit: int | None = None) -> list[LearnedWord]:
        """What was learned, the most used first."""
        return self._profile.words(limit)

    def shortcut(self, trigger: str, phrase: str | None) -> None:
        """Offer the phrase whenever the trigger is typed. None removes the shortcut."""
        if phrase is None:
            self._writer.remove_shortcut(*_keys([trigger]))
        else:
            batch = Batch()
            batch.add_shortcut(trigger, phrase)
            self._writer.add(batch)

    def shortcuts(self) -> dict[str, str]:
        return dict(self._profile.preferences().shortcuts)

    def export(self, path: StrPath | TextIO) -> None:
        """Write the profile as JSON Lines, to a stream or a file that only its owner can read."""
        from kbpredict.profile.exchange import export_file, export_lines

        if isinstance(path, str | os.PathLike):
            export_file(self._file, Path(path))
        else:
            path.writelines(export_lines(self._file))

    def merge(self, path: StrPath) -> bool:
        """Add an exported profile to this one. False if that very export was merged before."""
        from kbpredict.profile.exchange import stage_export

        self._refuse_if_paused()
        return self._writer.add(stage_export(Path(path)))

    def reset(self) -> None:
        """Erase everything that was learned, blocked or defined."""
        with self._lock:
            self._rooms.clear()
            self._ranker.votes.clear()
        self._writer.reset()

    def pause(self) -> None:
        """Stop learning, in every program that uses this profile. Nothing is deleted."""
        self._writer.switch("paused", on=True)

    def resume(self) -> None:
        self._writer.switch("paused", on=False)

    def hide(self) -> None:
        """Stop suggesting my words and shortcuts, as for a shared screen. Learning goes on."""
        self._writer.switch("hidden", on=True)

    def show(self) -> None:
        self._writer.switch("hidden", on=False)

    @property
    def paused(self) -> bool:
        return self._profile.preferences().paused

    @property
    def hidden(self) -> bool:
        return self._profile.preferences().hidden

    @property
    def problem(self) -> str | None:
        """A line for the user, if the profile was set aside as damaged or cannot be used."""
        self._file.revision()
        return self._file.problem

    def _is_private(self, conversation: str | None) -> bool:
        """A name such as #room also covers that room on a named network: libera.#room."""
        name = f".{conversation or ''}".casefold()
        return any(name.endswith(f".{private}") for private in self._private)

    def _refuse_if_paused(self) -> None:
        if self.paused:
            raise InputError("learning is paused; run `kbpredict profile resume` first")

    def close(self) -> None:
        self._file.close()
        self.model.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _offer(
    candidate: Candidate, kind: Kind, caret: Caret, capitals: bool
) -> tuple[Suggestion, Candidate]:
    text = restore_case(candidate.form, caret, capitals and not candidate.is_name)
    return Suggestion(text, caret.start, caret.end, kind), candidate


def _position(text: str, cursor: int | None) -> int:
    if cursor is None:
        return len(text)
    if not 0 <= cursor <= len(text):
        raise InputError(f"the cursor must be from 0 to {len(text)}, not {cursor}")
    return cursor


def _several(names: Iterable[str]) -> list[str]:
    """A bare string is one name, not a name for each letter."""
    return [names] if isinstance(names, str) else list(names)


def _keys(words: Iterable[str]) -> list[str]:
    """The keys of words, or of names, which may hold other characters."""
    keys = [fold(word.strip()) for word in words]
    if not all((key and key.isprintable()) or is_word(key) for key in keys):
        raise InputError("that is not a word; give each word as it would be suggested")
    return keys

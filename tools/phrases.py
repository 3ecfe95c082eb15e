"""How often ghost text is right, and the keys that it saves beyond single words.

Each FILE is one person's messages, learned as they are typed.
"""

from pathlib import Path

import click

from kbpredict import Predictor
from kbpredict.analysis.typist import offers, words
from kbpredict.corpus.files import read_lines
from kbpredict.text.tokens import fold


@click.command(help=__doc__)
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
def main(files: tuple[Path, ...]) -> None:
    shown: dict[str, list[bool]] = {"on any key": [], "before a word's first letter": []}
    keys = extra = 0
    for path in files:
        with Predictor(profile=":memory:") as predictor:
            for message in read_lines(path):
                ends = right_phrases(message, predictor, *shown.values())
                keys += len(message)
                extra += keys_saved(message, predictor, ends) - keys_saved(message, predictor, {})
                predictor.learn(message)
    for when, right in shown.items():
        click.echo(f"{when}: {len(right):,} shown, {sum(right):,} right in full")
    click.echo(f"{extra:,} more keys saved, {extra / keys:.2%} of all")


def right_phrases(
    message: str, predictor: Predictor, anywhere: list[bool], at_starts: list[bool]
) -> dict[int, int]:
    """From where to where a phrase is right in full. Notes whether each one shown was."""
    ends = {}
    for word in words(message):
        for cursor in range(word.start, word.end):
            if phrase := predictor.continuation(message[:cursor]):
                end = cursor + len(phrase)
                right = (
                    fold(message[cursor:end]) == fold(phrase) and not message[end:][:1].isalpha()
                )
                anywhere.append(right)
                at_starts += [right] * (cursor == word.start)
                ends.update({cursor: end} if right else {})
    return ends


def keys_saved(message: str, predictor: Predictor, phrase_ends: dict[int, int]) -> int:
    """For a typist who takes a right phrase, or else the word, as soon as it is shown."""
    saved = done = 0
    for word in words(message):
        for cursor in range(max(word.start, done), word.end):
            if offers(predictor.suggest(message[:cursor]), message, cursor, word.end):
                done = phrase_ends.get(cursor, word.end)
                saved += done - cursor - 1 + message.startswith(" ", done)
                break
    return saved


if __name__ == "__main__":
    main()

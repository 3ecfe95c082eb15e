"""`kbpredict forget`, `block`, `unblock` and `profile`: see and manage what was learned."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, TextIO, cast

import click

from kbpredict.cli.options import PATH, json_option, profile_option, with_predictor
from kbpredict.locations import profile_path

if TYPE_CHECKING:
    from kbpredict.predictor import Predictor


@click.command("forget")
@click.argument("words", nargs=-1, required=True, metavar="WORD...")
@with_predictor
def forget_command(predictor: "Predictor", words: tuple[str, ...]) -> None:
    """Erase words from your profile, with every phrase that holds them.

    A word that the model knows will still be suggested; block it to stop that.

    \b
    Example:
      kbpredict forget zorblat
    """
    predictor.forget(*words)


@click.command("block")
@click.argument("words", nargs=-1, metavar="[WORD]...")
@with_predictor
def block_command(predictor: "Predictor", words: tuple[str, ...]) -> None:
    """Never suggest these words. With none, list those that are blocked.

    \b
    Example:
      kbpredict block moist
    """
    if words:
        predictor.block(*words)
        return
    for word in predictor.blocked():
        click.echo(word)


@click.command("unblock")
@click.argument("words", nargs=-1, required=True, metavar="WORD...")
@with_predictor
def unblock_command(predictor: "Predictor", words: tuple[str, ...]) -> None:
    """Allow blocked words again.

    \b
    Example:
      kbpredict unblock moist
    """
    predictor.unblock(*words)


@click.group("profile")
def profile_command() -> None:
    """See and manage what was learned.

    \b
    Example:
      kbpredict profile words
    """


@profile_command.command("path")
@profile_option
def path_command(profile: Path | None) -> None:
    """Print where the profile is.

    \b
    Example:
      kbpredict profile path
    """
    click.echo(profile_path(profile))


@profile_command.command("words")
@click.option("-n", "--limit", type=click.IntRange(0), metavar="N", help="Only the N most used.")
@json_option
@with_predictor
def words_command(predictor: "Predictor", limit: int | None, as_json: bool) -> None:
    """List learned words, each with its count and last use.

    \b
    Example:
      kbpredict profile words -n 20
    """
    words = predictor.words(limit)
    if as_json:
        click.echo(json.dumps([word._asdict() for word in words]))
    elif words:
        click.echo("\n".join("\t".join(map(str, word)) for word in words))


@profile_command.command("shortcut")
@click.argument("trigger", required=False)
@click.argument("phrase", nargs=-1)
@click.option("--remove", is_flag=True, help="Remove the shortcut for TRIGGER.")
@with_predictor
def shortcut_command(
    predictor: "Predictor", trigger: str | None, phrase: tuple[str, ...], remove: bool
) -> None:
    """Offer PHRASE whenever TRIGGER is typed. With neither, list the shortcuts.

    \b
    Example:
      kbpredict profile shortcut brb "be right back"
    """
    if trigger is None and not remove:
        for shortcut in predictor.shortcuts().items():
            click.echo("\t".join(shortcut))
    elif trigger is None or remove == bool(phrase):
        raise click.UsageError("give a trigger, and either a phrase or --remove")
    else:
        predictor.shortcut(trigger, " ".join(phrase) or None)


@profile_command.command("export")
@click.argument("file", type=PATH, required=False)
@click.option("-o", "--output", type=PATH, help="Another way to name FILE.")
@with_predictor
def export_command(predictor: "Predictor", file: Path | None, output: Path | None) -> None:
    """Write the profile as JSON Lines, to FILE or standard output.

    \b
    Example:
      kbpredict profile export my-words.jsonl
    """
    path = file or output
    if path and path != Path("-"):
        predictor.export(path)
    else:  # an export is UTF-8 in any locale
        predictor.export(cast(TextIO, click.open_file("-", "w", encoding="utf-8")))


@click.command("import")
@click.argument("file", type=PATH)
@with_predictor
def import_command(predictor: "Predictor", file: Path) -> None:
    """Merge an exported profile into this one.

    \b
    Example:
      kbpredict profile import my-words.jsonl
    """
    click.echo("Merged." if predictor.merge(file) else "That export was merged before.", err=True)


profile_command.add_command(import_command)
profile_command.add_command(import_command, "merge")


@profile_command.command("reset")
@click.option("-y", "--yes", is_flag=True, help="Do not ask.")
@with_predictor
def reset_command(predictor: "Predictor", yes: bool) -> None:
    """Erase all that was learned, with the shortcuts and blocked words.

    \b
    Example:
      kbpredict profile reset --yes
    """
    if not yes:
        click.confirm("Erase everything that kbpredict has learned?", abort=True, err=True)
    predictor.reset()


def _add_switch(verb: str, summary: str) -> None:
    @profile_command.command(verb, help=f"{summary}\n\n\b\nExample:\n  kbpredict profile {verb}")
    @with_predictor
    def switch(predictor: "Predictor") -> None:
        getattr(predictor, verb)()


_add_switch("pause", "Stop learning, in every running program. Nothing is deleted.")
_add_switch("resume", "Start learning again.")
_add_switch("hide", "Stop suggesting your own words, as for a shared screen.")
_add_switch("show", "Suggest your own words again.")

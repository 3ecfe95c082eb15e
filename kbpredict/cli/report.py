"""`kbpredict report`."""

import json
import re
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path

import click

from kbpredict.atomic import replacing
from kbpredict.cli.options import PATH, column_option
from kbpredict.errors import InputError

_GENERATOR = "kbpredict report"  # near the top of every page and JSON file


@click.command("report")
@click.argument("files", nargs=-1, required=True, type=PATH, metavar="FILE...")
@click.option("-o", "--output", "page", type=PATH, metavar="PAGE.html", help="The page to write.")
@click.option(
    "--json", "as_json", is_flag=True, help="Print the figures, and save them beside any page."
)
@column_option
def report_command(
    files: tuple[Path, ...], page: Path | None, as_json: bool, column: str | None
) -> None:
    """Describe a corpus: its size, its commonest n-grams, and what pruning would leave.

    \b
    Example:
      kbpredict report notes.txt -o notes.html
    """
    from kbpredict.analysis.report import measure
    from kbpredict.corpus.logs import read_texts
    from kbpredict.training.recipe import Source

    if not page and not as_json:
        raise click.UsageError("give -o PAGE.html, --json or both")
    if page:
        from kbpredict.analysis.report_page import render
    outputs = _outputs(page, as_json) if page else []
    for path in set(files) - {Path("-")}:
        path.stat()  # a mistyped last name should not cost the time of reading the others
    sources = [Source(name, read_texts(path, column=column)) for name, path in _named(files)]
    with ExitStack() as stack:
        drafts = [stack.enter_context(replacing(path)) for path in outputs]
        report = measure(sources)
        figures = json.dumps({"generator": _GENERATOR, **asdict(report)})
        for draft, text in zip(drafts, [render(report), figures] if page else [], strict=False):
            draft.write_text(text, encoding="utf-8")
    if as_json:
        click.echo(figures)
    if outputs:
        click.echo(f"wrote {' and '.join(map(str, outputs))}", err=True)


def _outputs(page: Path, as_json: bool) -> list[Path]:
    """The files to write, none of which may be anything but an earlier report."""
    if page.suffix.lower() == ".json" or not page.name:
        raise InputError(f"cannot write a page to {page}; give a name such as report.html")
    outputs = [page, page.with_suffix(".json")] if as_json else [page]
    for path in filter(Path.is_file, outputs):
        with path.open("rb") as file:
            opening = file.read(200).decode(errors="replace")
        if opening and not re.search(f'"generator"(?:: | content=)"{_GENERATOR}"', opening):
            raise InputError(f"{path} exists and is not a report; remove it, or name another page")
    return outputs


def _named(files: tuple[Path, ...]) -> list[tuple[str, Path]]:
    """By file name, unless two share one: a page that is passed around need not show folders."""
    paths = list(dict.fromkeys(files))
    shorten = len({path.name for path in paths}) == len(paths)
    return [(click.format_filename(path, shorten) or ".", path) for path in paths]

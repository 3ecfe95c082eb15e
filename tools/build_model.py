"""Builds the shipped English model from the corpus folder, by the recipe in english.toml."""

import tempfile
import tomllib
from collections import Counter
from pathlib import Path

import click

from kbpredict.corpus.files import read_lines
from kbpredict.locations import SHIPPED_MODEL
from kbpredict.training.encoding import encode
from kbpredict.training.recipe import Recipe, Source
from kbpredict.training.trainer import train
from tools.english_words import EnglishWords

TOOLS = Path(__file__).parent
CREDITS = TOOLS.parent / "docs" / "credits.md"


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("-o", "--output", type=click.Path(path_type=Path), default=SHIPPED_MODEL)
def main(corpus: Path, output: Path) -> None:
    plan = tomllib.loads((TOOLS / "english.toml").read_text(encoding="utf-8"))
    groups = {name: group for group in plan["group"] for name in group["sources"]}

    def source(name: str) -> Source:
        return Source(name, read_lines(corpus / f"{name}.txt.xz"), groups[name]["weight"])

    census = {name: count_keys(source(name)) for name in groups}
    proofread = frozenset(name for name, group in groups.items() if group.get("proofread"))
    train(
        list(map(source, groups)),
        output,
        Recipe(**plan["recipe"]),
        about={"licence": plan["licence"], "credits": read_credits()},
        admits=EnglishWords(census, proofread),
        report=click.echo,
    )


def count_keys(source: Source) -> Counter[str]:
    with tempfile.TemporaryDirectory() as folder:
        return encode([source], Recipe(), Path(folder)).key_counts()


def read_credits() -> str:
    """The table of sources in the docs, a line for each."""
    rows = [line for line in CREDITS.read_text(encoding="utf-8").splitlines() if line[:3] == "| `"]
    return "\n".join(
        "{}: {}; {}; {}".format(*row.strip("| ").replace("`", "").split(" | ")) for row in rows
    )


if __name__ == "__main__":
    main()

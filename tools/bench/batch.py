"""The commands that read a whole corpus."""

import random
import re
import shutil
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from kbpredict.corpus.files import read_lines
from kbpredict.text.tokens import scan
from tools.bench.figures import Row, run
from tools.bench.keystrokes import KBPREDICT

COPIES = 10


def training(shared: Path, scratch: Path) -> Iterator[Row]:
    """KenLM's programs are taken from the PATH, and get the text already tokenized."""
    text = _corpus(shared, scratch)
    seconds, memory = run(KBPREDICT, "train", text, "-o", scratch / "whole.db")
    if not shutil.which("lmplz"):
        yield Row("`train`, whole corpus", seconds, note=memory)
        return
    with (tokens := scratch / "tokens.txt").open("w", encoding="utf-8") as output:
        for line in read_lines(text):  # lmplz keeps the name <unk> for itself
            print(*(token.key.replace("<unk>", "<noise>") for token in scan(line)), file=output)
    arpa = scratch / "kenlm.arpa"
    options = ["-o", 4, "--prune", 0, 2, 2, 3, "-S", "4G", "-T", scratch]
    kenlm = run("lmplz", *options, "--text", tokens, "--arpa", arpa)[0]
    kenlm += run("build_binary", arpa, scratch / "kenlm.bin")[0]
    yield Row("`train`, whole corpus", seconds, "KenLM", kenlm, memory)


def large(shared: Path, scratch: Path) -> Iterator[Row]:
    text = _corpus(shared, scratch)
    usual, _ = run(KBPREDICT, "train", text, "-o", scratch / "whole.db", "--memory", "2G")
    copies = list(_permuted_copies(text, scratch))
    seconds, memory = run(KBPREDICT, "train", *copies, "-o", scratch / "large.db", "--memory", "2G")
    yield Row(f"`train --memory 2G`, {COPIES} corpora", seconds, "one", usual, memory)


def _corpus(shared: Path, scratch: Path) -> Path:
    with (text := scratch / "corpus.txt").open("w", encoding="utf-8") as output:
        for path in sorted((shared / "corpus").glob("*.xz")):
            output.writelines(f"{line}\n" for line in read_lines(path))
    return text


def _permuted_copies(text: Path, scratch: Path) -> Iterator[Path]:
    """In each, every word stands for another of about its rank, so that n-grams really multiply."""
    parts = re.split(r"([A-Za-z]+)", text.read_text(encoding="utf-8"))
    ranked = [word for word, _ in Counter(parts[1::2]).most_common()]
    for copy in range(COPIES):
        chance, shuffled = random.Random(copy), []
        for start in range(0, len(ranked), 100):
            shuffled += chance.sample(band := ranked[start : start + 100], len(band))
        other = dict(zip(ranked, shuffled, strict=True))
        (path := scratch / f"copy-{copy}.txt").write_text(
            "".join(map(other.get, parts, parts)), encoding="utf-8"
        )
        yield path


def linear(shared: Path, scratch: Path) -> Iterator[Row]:
    """Each command on some blog text, and on ten times as much."""
    lines = list(islice(read_lines(shared / "eval/swiftkey/blogs.train.txt.xz"), 40_000))
    text, model, arpa = scratch / "blogs.txt", scratch / "blogs.db", scratch / "blogs.arpa"
    tenth: dict[str, float] = {}
    for size in (len(lines) // 10, len(lines)):
        text.write_text("\n".join(lines[:size]), encoding="utf-8")
        commands = {
            "`train`": ["train", text, "-o", model, "--max-ngrams", 0],
            "`arpa export`": ["arpa", "export", "--model", model, "-o", arpa],
            "`arpa import`": ["arpa", "import", arpa, "-o", model],
            "`report`": ["report", text, "-o", scratch / "blogs.html"],
            "`evaluate` on a hundredth": ["evaluate", text, "--lines", size // 100],
        }
        for work, command in commands.items():
            seconds, memory = run(KBPREDICT, *command)
            if work in tenth:
                yield Row(f"{work}, {size:,} lines", seconds, "a tenth", tenth[work], memory)
            tenth[work] = seconds

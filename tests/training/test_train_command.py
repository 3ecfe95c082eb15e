import gzip
import json
import signal
import subprocess
import sys

import pytest
from toy_models import Tables, random_corpus, train_toy

from kbpredict.errors import InputError
from kbpredict.training.recipe import Source
from kbpredict.training.trainer import train

TEXT = "see you in London at 5, damn shit :)\n"


@pytest.fixture
def trained(kbpredict, tmp_path):
    def run(*args, input=TEXT):
        kbpredict("train", "-o", "model.db", *args, input=input)
        return Tables(tmp_path / "model.db")

    return run


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_files_archives_folders_and_standard_input_are_read_together(trained, tmp_path):
    (tmp_path / "folder").mkdir()
    (tmp_path / "folder" / "b.txt").write_text("bee\n")
    (tmp_path / "a.txt").write_text("ant\n")
    (tmp_path / "c.gz").write_bytes(gzip.compress(b"cat\n"))
    model = trained("a.txt", "folder", "c.gz", "-", input="dog\n")
    assert model.words == ["ant", "bee", "cat", "dog"]


def test_every_option_reaches_the_recipe_in_the_file(trained):
    options = {
        "order": 2,
        "smoothing": "stupid-backoff",
        "backoff_factor": 0.5,
        "vocabulary": 7,
        "max_ngrams": 9,
        "min_count": 2,
        "coverage": 0.9,
        "sample": 0.8,
        "seed": 4,
    }
    args = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    args += ["--drop-redundant", "--language=vi", "--credit=Mine", "--licence=CC0", "--memory=1G"]
    info = trained(*args, input=TEXT * 20).info
    expected = {**options, "drop_redundant": True, "languages": ["vi"]}
    assert {name: json.loads(info["recipe"])[name] for name in expected} == expected
    assert info["credits"].startswith("Mine\nWord frequencies") and info["licence"] == "CC0"


def test_zero_lifts_a_limit(trained):
    recipe = json.loads(trained("--vocabulary=0", "--max-ngrams=0").info["recipe"])
    assert (recipe["vocabulary"], recipe["max_ngrams"]) == (None, None)


@pytest.mark.parametrize(
    ("switch", "as_if"),
    [
        ("--fold-case", TEXT.lower()),
        ("--drop-numbers", TEXT.replace("5", "")),
        ("--drop-punctuation", TEXT.replace(",", "").replace(":)", "")),
        ("--drop-profanity", TEXT.replace("shit", "")),
    ],
)
def test_a_switch_reads_the_text_as_if_it_were_so_written(switch, as_if, trained, tmp_path):
    switched, rewritten = trained(switch), Tables(train_toy(tmp_path / "as-if.db", [as_if]))
    assert (switched.forms, switched.costs) == (rewritten.forms, rewritten.costs)


def test_a_sample_depends_on_its_seed_alone(trained):
    text = "".join(f"word{n}\n" for n in range(1000))
    one, again, other = (trained("--sample=0.2", "--seed", n, input=text).words for n in (1, 1, 2))
    assert one == again != other
    assert 150 < len(one) < 250


def test_a_weight_names_its_file(trained, tmp_path):
    (tmp_path / "tea.txt").write_text("hot tea\n" * 2)
    (tmp_path / "milk.txt").write_text("hot milk\n")
    model = trained("tea.txt", "--weight", "milk.txt", 8)
    assert model.best(["<s>", "hot"], "", 1)[0][0] == "milk"
    assert model.info["sources"] == "tea.txt ×1, milk.txt ×8"


def test_a_column_is_chosen_by_name(trained, tmp_path):
    (tmp_path / "table.csv").write_text("drink,food\ntea,cake\n")
    assert trained("table.csv", "--column", "food").words == ["cake"]


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ("empty.txt", "empty"),
        ("binary.txt", "binary.txt"),
        ("numbers.txt", "no words in numbers.txt"),
        ("tea.txt missing.txt", "missing.txt"),
        ("tea.txt --order 6", "from 1 to 5"),
        ("tea.txt --coverage 90", "at most 1"),
        ("tea.txt --sample nan", "at most 1"),
        ("tea.txt --memory lots", "such as 800M"),
        ("tea.txt --memory 1M", "needs"),
        ("--weight tea.txt 0", "weight of tea.txt"),
        ("--language xx", "choose from"),
        ("tea.txt -o missing/model.db", "no folder"),
        ("tea.txt -o .", "not a plain file"),
    ],
)
def test_a_mistake_gets_one_line_and_leaves_nothing(args, cause, kbpredict, tmp_path):
    files = {"binary": bytes(range(256)) * 9, "empty": b"", "numbers": b"1 2 3", "tea": b"tea"}
    for name, content in files.items():
        (tmp_path / f"{name}.txt").write_bytes(content)
    assert cause in kbpredict("train", "-o", "model.db", *args.split(), ok=False).stderr
    assert names(tmp_path) == [f"{name}.txt" for name in files]


def test_a_corpus_or_a_profile_is_never_overwritten(kbpredict, predictor, home, tmp_path):
    predictor.learn("hot tea")
    (tmp_path / "tea.txt").write_text(TEXT)
    for file in (tmp_path / "tea.txt", home / "profile.db"):
        saved = file.read_bytes()
        assert "not a kbpredict model" in kbpredict("train", "tea.txt", "-o", file, ok=False).stderr
        assert file.read_bytes() == saved


def test_the_old_model_stands_until_the_new_one_is_whole(tmp_path):
    path = train_toy(tmp_path / "model.db", ["old"])

    def failing():
        yield "new"
        raise InputError("unreadable")

    with pytest.raises(InputError, match="unreadable"):
        train([Source("new", failing())], path)
    meanwhile = []
    train([Source("new", ["new"])], path, report=lambda _: meanwhile.extend(Tables(path).words))
    assert set(meanwhile) == {"old"}
    assert (Tables(path).words, names(tmp_path)) == (["new"], ["model.db"])


def test_ctrl_c_keeps_the_old_model_and_leaves_no_scratch_files(tmp_path):
    saved = train_toy(tmp_path / "model.db", ["old"]).read_bytes()
    command = [sys.executable, "-m", "kbpredict", "train", "-o", "model.db"]
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, cwd=tmp_path, **pipes) as training:
        training.stdin.write("\n".join(random_corpus(0, 1000) * 50).encode())
        training.stdin.flush()  # more than a pipe holds, so training has begun
        training.send_signal(signal.SIGINT)
        _, errors = training.communicate()
    assert (training.returncode, errors.strip()) == (130, b"")
    assert ((tmp_path / "model.db").read_bytes(), names(tmp_path)) == (saved, ["model.db"])

"""The typist in a new process, so that the memory and caches measured are one predictor's own.

The process says when it is ready, then answers each message with its tally: a line of JSON each.
"""

import json
import subprocess
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import psutil

from kbpredict.analysis.typist import Tally, type_message
from kbpredict.errors import KbpredictError
from kbpredict.ranking.fusion import merge_by_rank
from kbpredict.settings import load_settings
from kbpredict.suggestion import Suggestion


class Sitting(NamedTuple):
    tallies: list[Tally]
    memory: int  # resident bytes, after the last message


def sit(models: Sequence[Path], messages: Iterable[str], learn: bool) -> Sitting:
    """Type the messages with an empty profile in memory. Several models are merged by rank."""
    command = [sys.executable, "-P", "-m", __name__, json.dumps([list(map(str, models)), learn])]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, text=True) as typist:
        _hear(typist)
        tallies = []
        for message in messages:
            print(json.dumps(message), file=typist.stdin, flush=True)
            tallies.append(Tally(**json.loads(_hear(typist))))
        return Sitting(tallies, psutil.Process(typist.pid).memory_info().rss)


def _hear(typist: subprocess.Popen[str]) -> str:
    """Its next line. If it has ended instead, its last words are the error."""
    assert typist.stdout and typist.stderr
    if line := typist.stdout.readline():
        return str(line)
    cause = typist.stderr.read().strip().rpartition("\n")[2]
    raise KbpredictError(cause or "the typist's process was killed; try fewer models or lines")


def _type_input(models: list[str], learn: bool) -> None:
    predictors = [load_settings().predictor(model, ":memory:") for model in models]

    def suggest(text: str, k: int) -> list[Suggestion]:
        rankings = [predictor.suggest(text, k=k) for predictor in predictors]
        return merge_by_rank(rankings, k) if len(rankings) > 1 else rankings[0]

    print("ready", flush=True)
    for message in map(json.loads, sys.stdin):
        tally = type_message(message, suggest)
        for predictor in predictors if learn else ():
            predictor.learn(message)
        print(json.dumps(vars(tally)), flush=True)


if __name__ == "__main__":
    try:
        _type_input(*json.loads(sys.argv[1]))
    except KbpredictError as error:
        sys.exit(str(error))

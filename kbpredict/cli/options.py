"""Options that several commands share."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from kbpredict.settings import load_settings

PATH = click.Path(path_type=Path)

model_option = click.option(
    "--model", type=PATH, help="A model file, instead of the shipped English one."
)
profile_option = click.option(
    "--profile", type=PATH, help="A profile, instead of your own; :memory: stores nothing."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
column_option = click.option(
    "--column", metavar="NAME", help="The column that holds the text, in CSV or JSON Lines."
)


def with_predictor(command: Callable[..., None]) -> Callable[..., None]:
    """Adds --model and --profile, and passes the predictor that they name."""

    @model_option
    @profile_option
    @wraps(command)
    def run(model: Path | None, profile: Path | None, **options: Any) -> None:
        with load_settings().predictor(model, profile) as predictor:
            command(predictor, **options)

    return run

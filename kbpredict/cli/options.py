"""Options that several commands share."""

from pathlib import Path

import click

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

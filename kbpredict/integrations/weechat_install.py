"""Puts the WeeChat script where WeeChat will load it."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from kbpredict.atomic import replacing

SCRIPT = Path(__file__).with_name("weechat_script.py")


def install(command: Sequence[str], folder: Path | None = None) -> Path:
    """Write the script, set to start this command, under WeeChat's data folder."""
    path = (folder or data_folder()) / "python" / "autoload" / "kbpredict.py"
    line = f"COMMAND = {list(command)!a}"
    script = re.sub(r"(?m)^COMMAND = .*", lambda _: line, SCRIPT.read_text("utf-8"))
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as draft:
        draft.write_text(script, "utf-8")
    return path


def data_folder() -> Path:
    """By WeeChat's own rules, which are XDG's on every platform."""
    if named := os.environ.get("WEECHAT_HOME"):
        folders = named.split(":")  # one for everything, or config:data:cache:…
        return Path(folders[1] if len(folders) > 1 else named).expanduser()
    config = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "weechat")
    classic = Path.home() / ".weechat"
    if (classic / "weechat.conf").exists() and not (config / "weechat.conf").exists():
        return classic
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share", "weechat")

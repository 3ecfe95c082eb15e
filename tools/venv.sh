# Sourced by `run` and `test`: `install NAME [EXTRAS]` makes .venv, or brings it up to date.

root=$(cd "$(dirname "$0")/.." && pwd)
bin=$root/.venv/bin

install() {
    stamp=$root/.venv/installed-$1
    if cmp -s "$root/pyproject.toml" "$stamp"; then return; fi
    if ! python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
        echo "kbpredict needs Python 3.11 or later as python3" >&2
        exit 1
    fi
    echo "Installing into $root/.venv ..." >&2
    [ -x "$bin/pip" ] || python3 -m venv "$root/.venv" >&2
    "$bin/pip" install --quiet --disable-pip-version-check --editable "$root${2-}" >&2
    cp "$root/pyproject.toml" "$stamp"
}

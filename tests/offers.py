"""Shorthand for asking a predictor."""


def offered(predictor, line, **options):
    """The texts suggested for a line in which | is the cursor, or else the end is."""
    before, _, after = line.partition("|")
    return [s.text for s in predictor.suggest(before + after, len(before), **options)]


def send(predictor, message, times=1, **options):
    for _ in range(times):
        predictor.learn(message, **options)


def stored_bytes(path):
    """Of a profile and every file beside it that SQLite keeps, in lower case."""
    return b"".join(file.read_bytes() for file in path.parent.glob(f"{path.name}*")).lower()

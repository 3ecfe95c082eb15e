"""Which keys touch."""

from functools import cache

# Rows from the top. Each lies about half a key to the right of the one above it.
LAYOUTS = {
    "qwerty": ("qwertyuiop[", "asdfghjkl;'", "zxcvbnm,./"),
    "qwertz": ("qwertzuiopü", "asdfghjklöä", "yxcvbnm,.-"),
    "azerty": ("azertyuiop^", "qsdfghjklmù", "wxcvbn,;:!"),
    "dvorak": ("',.pyfgcrl/", "aoeuidhtns-", ";qjkxbmwvz"),
    "colemak": ("qwfpgjluy;[", "arstdhneio'", "zxcvbkm,./"),
}
_OTHER_SCRIPTS = (
    ("йцукенгшщзхъ", "фывапролджэ", "ячсмитьбю"),
    (";;ερτυθιοπ", "ασδφγηξκλ", "ζχψωβνμ"),
)


@cache
def neighbours(layout: str) -> frozenset[str]:
    """Every two touching keys as a pair of letters, in both orders."""
    pairs: list[tuple[str, str]] = []
    for rows in (LAYOUTS[layout], *_OTHER_SCRIPTS):
        for row in rows:
            pairs += zip(row, row[1:], strict=False)
        for above, row in zip(rows, rows[1:], strict=False):
            pairs += [*zip(above, row, strict=False), *zip(above[1:], row, strict=False)]
    return frozenset(a + b for pair in pairs for a, b in (pair, pair[::-1]))

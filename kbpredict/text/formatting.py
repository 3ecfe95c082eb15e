"""The colour and style codes of IRC messages and their logs."""

import re

_CODES = r"""(?aix)
      \x03 (?:\d\d? (?:,\d\d?)?)?                # a colour by number, and its background
    | \x04 (?:[\da-f]{6} (?:,[\da-f]{6})?)?      # the same in hexadecimal
    | [\x02\x0f\x11\x16\x1d-\x1f]                # bold, italics and their kin
    | \x1b\[ [\d;]*+ (?-i:m)                     # a terminal's colour
    """


def without_formatting(text: str) -> str:
    return re.sub(_CODES, "", text)

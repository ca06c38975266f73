"""English numbers as another language writes them, by the Unicode locale data."""

import re
from functools import cache

NO_BREAK_SPACE = "\u00a0"

# "3.5" alone may be a version or a section, so it has to be a measure or have thousands.
_QUANTITY = re.compile(
    r"(?<![\w.,])(?:[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?|(?<=[$£€])\d+\.\d+|\d+\.\d+(?= ?[%€]))"
    r"(?![.,]?\d)"
)


def localize_numbers(text: str, language: str, source: str | None = None) -> str:
    """Respell the quantities that a text has copied from its source, or all if it has none."""
    copied = set(_QUANTITY.findall(text if source is None else source))
    if not copied:
        return text
    # A copy must not be mistaken for another number that has been respelt already.
    copied -= {one.translate(_signs(language)) for one in copied}
    numbers = re.compile(r"\d+(?:[.,]\d+)+")
    return numbers.sub(
        lambda one: one[0].translate(_signs(language)) if one[0] in copied else one[0], text
    )


@cache
def _signs(language: str) -> dict[int, str]:
    from babel.numbers import get_decimal_symbol, get_group_symbol

    group = get_group_symbol(language)
    # Many fonts lack the narrow space.
    return {
        ord(","): NO_BREAK_SPACE if group.isspace() else group,
        ord("."): get_decimal_symbol(language),
    }

"""How glossaries mark a term that must not be used, and what they hold in the place of a term."""

import re

REJECTED = re.compile(
    r"deprecated|supersed?ed|not[ _-]?(?:recommended|allowed)|obsol[eè]t[eo]?|forbidden|rejected"
    r"|prohibited|banned|bl[ao]ck[ _-]?listed|(?:do[ _-]?not|don['’]t)[ _-]?use|avoid"
    r"|interdite?|déconseillée?|à éviter|ne pas utiliser|verboten|veraltet|nicht verwenden"
    r"|prohibid[oa]|desaconsejad[oa]|no usar",
    re.IGNORECASE,
)
YES = re.compile(r"true|y|yes|x|1|✓|✔|oui|vrai|ja|wahr|s[ií]|verdadero", re.IGNORECASE)

# As spreadsheets write them in any language: #N/A, #REF!, #¡VALOR!, Err:502, or a bare formula.
_SPREADSHEET_ERROR = re.compile(
    r"#(?:[¡¿]?[A-ZÀ-Þ/0_ ]+[!?]|N/?[ADV]|GETTING_DATA|#+)|Err:\d+|=\w+\(.*"
)
_PLACEHOLDER = re.compile(
    r"t\.?b\.?[acdt]|to[ -]do|fixme|n[/.] ?a|nan|none|xx+|0|pending|dnt|loading|untranslated"
    r"|to be \w+ed|do not translate|needs? translation|no translation|not found"
    r"|à (?:traduire|définir)|zu übersetzen|por (?:traducir|definir)",
    re.IGNORECASE,
)
_CAPITAL_PLACEHOLDERS = ("TODO", "NULL", "NA", "MISSING")  # "todo" and "null" are also words
_AROUND = " .…!?*_-–—[](){}<>"


def is_placeholder(source: str, target: str) -> bool:
    """Whether an entry has a spreadsheet's error, or a sign that its translation is to come."""
    if _SPREADSHEET_ERROR.fullmatch(source) or _SPREADSHEET_ERROR.fullmatch(target):
        return True
    if target.casefold() == source.casefold():
        return False
    bare = target.strip(_AROUND)
    if not bare:
        return any(map(str.isalnum, source))
    is_capital = bare in _CAPITAL_PLACEHOLDERS and not source.isupper()
    return is_capital or bool(_PLACEHOLDER.fullmatch(bare))

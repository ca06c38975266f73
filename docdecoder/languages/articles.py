"""The definite article that a description takes and a name does not."""

from typing import NamedTuple

import regex

from docdecoder.analysis.words import without_accents
from docdecoder.core.document import Span
from docdecoder.languages.forms import Reading, Replacement
from docdecoder.languages.inflection.rewrite import capitalize


class _Articles(NamedTuple):
    forms: str  # masculine, feminine, neuter and plural; in German for each of its four cases
    contractions: dict[str, str]  # each with its preposition and article
    elided: tuple[str, ...] = ()  # words that lose their vowel before another


_ARTICLES = {
    "fr": _Articles(
        "le la le les",
        {"au": "à le", "aux": "à les", "du": "de le", "des": "de les"},
        ("le", "la", "de", "que"),
    ),
    "es": _Articles("el la el los", {"al": "a el", "del": "de el"}),
    "de": _Articles(
        "der die das die  den die das die  dem der dem den  des der des der",
        {"vom": "von dem", "zum": "zu dem", "zur": "zu der", "beim": "bei dem", "im": "in dem"},
    ),
}
_GENDERS, _CASES = ("Masc", "Fem", "Neut"), ("Nom", "Acc", "Dat", "Gen")


def put_name(text: str, span: Span, name: str, language: str) -> Replacement:
    """A name in place of a description and its article: "au chasseur" becomes "à Hunter"."""
    own = _ARTICLES[language]
    if found := _article_before(text, span.start, own):
        span = Span(found.start(), span.end)
        if parts := own.contractions.get(found[0].strip().lower()):
            return _joined(text, span, [parts.split()[0], name], own)
    return _after_last_word(text, span, [name], own)


def put_description(
    text: str, span: Span, words: str, head: Reading, case: str, language: str
) -> Replacement:
    """The reverse: "à Gull Island" becomes "à l'île aux Mouettes"."""
    own = _ARTICLES[language]
    forms = own.forms.split()
    column = 3 if head.number == "Plur" else _GENDERS.index(head.gender or "Masc")
    article = forms[(4 * _CASES.index(case if case in _CASES else "Nom") + column) % len(forms)]
    article = "las" if (article, head.gender) == ("los", "Fem") else article
    return _after_last_word(text, span, [article, words], own)


def follows_article(text: str, at: int, language: str) -> bool:
    return bool(_article_before(text, at, _ARTICLES[language]))


def _article_before(text: str, at: int, own: _Articles) -> regex.Match[str] | None:
    forms = "|".join([*own.forms.split(), *own.contractions, "las"])
    return regex.search(rf"(?i)\b(?:(?:{forms}) |l['’])$", text[:at])


def _after_last_word(text: str, span: Span, words: list[str], own: _Articles) -> Replacement:
    """The word before may fuse with the new ones, or get its elided vowel back."""
    small = "|".join([*(parts.split()[0] for parts in own.contractions.values()), "que"])
    last = regex.search(rf"(?i)\b(?:({small}) |(d|qu)['’])$", text[: span.start])
    if not last:
        return _joined(text, span, words, own)
    return _joined(text, Span(last.start(), span.end), [last[1] or last[2] + "e", *words], own)


def _joined(text: str, span: Span, words: list[str], own: _Articles) -> Replacement:
    *small, new = words
    if small and small[-1].lower() in own.elided and without_accents(new)[0] in "aeiouAEIOU":
        new = small.pop()[:-1] + ("’" if "’" in text else "'") + new
    fused = {parts: whole for whole, parts in own.contractions.items()}
    new = " ".join([fused.get(" ".join(small).lower(), " ".join(small)), new]).lstrip()
    is_first = not any(map(str.isalnum, text[: span.start]))
    return Replacement(*span, capitalize(new) if is_first and new.split()[0].islower() else new)

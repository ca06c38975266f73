"""From new word forms to an edit that keeps the text's capitals, apostrophes and spacing."""

import re
from typing import Self

from docdecoder.languages.forms import Edit, Replacement
from docdecoder.languages.inflection.endings import shared_length
from docdecoder.languages.inflection.view import View, normalize

_TOKENIZED = re.compile(r"\b(?:[cdjlmnst]|qu)['’] | [.,](?: |$)", re.IGNORECASE)


def match_capitals(model: str, form: str) -> str:
    """Write a lower-case form as `model` is written, part by part if both have hyphens."""
    if "-" in model and model.count("-") == form.count("-"):
        return "-".join(map(match_capitals, model.split("-"), form.split("-")))
    if model.isupper() and sum(map(str.isalpha, model)) > 1:
        return form.upper()
    shared = shared_length(model.lower(), form)
    if shared:
        return model[:shared] + form[shared:]
    return capitalize(form) if model[:1].isupper() else form


def capitalize(text: str) -> str:
    return text[:1].upper() + text[1:]


class Rewrite:
    """New forms for some of a sentence's words, in lower case."""

    def __init__(self, view: View, forms: dict[int, str]) -> None:
        self.view = view
        self.forms = forms
        self._verbatim: dict[int, str] = {}
        self._firsts: dict[int, int] = {}  # the last word of a replaced run -> its first

    def form(self, index: int) -> str:
        return self.forms.get(index, self.view.form(index))

    def _extent(self, noun: int, term: list[str], head: int) -> tuple[int, int]:
        """The words that a term replaces: the noun, and those of its own that are there already."""
        forms = [normalize(word) for word in term]
        first = noun - head
        if [self.form(index) for index in range(first, noun)] != forms[:head]:
            first = noun
        tail, following = "".join(forms[head + 1 :]), ""
        for last in range(noun + 1, len(self.view)):
            following += self.form(last)
            if following == tail:
                return first, last
        return first, noun

    def put_term(self, noun: int, words: list[str], head: int) -> None:
        """Replace a noun with a term that has its own capitals. `head` is the term's noun."""
        first, last = self._extent(noun, words, head)
        term = " ".join(words)
        if self.view.is_initial(first) and self.view.is_capitalized(first):
            term = capitalize(term)
        self.put(first, last, term)

    def put(self, first: int, last: int, text: str) -> Self:
        """Replace a run of words with a text that has its own capitals."""
        self.join(first, last, normalize(text))
        self.forms[first] = normalize(text)  # for the word before it to see
        self._verbatim[last] = text
        return self

    def join(self, first: int, last: int, form: str) -> None:
        self.forms[last] = form
        self._firsts[last] = first

    def edit(self) -> Edit:
        covered = {index for last, first in self._firsts.items() for index in range(first, last)}
        replacements = (self._replace(index) for index in sorted(self.forms.keys() - covered))
        return tuple(
            replacement
            for replacement in replacements
            if normalize(replacement.text) != normalize(self.view.text[slice(*replacement[:2])])
        )

    def _replace(self, index: int) -> Replacement:
        view, form = self.view, self.forms[index]
        first, word = view.word(self._firsts.get(index, index)), view.word(index)
        text = self._verbatim.get(index) or match_capitals(first.form, form)
        if view.text.isupper():
            text = text.upper()
        if "’" in view.text:
            text = text.replace("'", "’")
        end = word.end
        if form.endswith("'") != view.form(index).endswith("'") and index + 1 < len(view):
            following = view.word(index + 1).start
            if not form.endswith("'"):
                text += " " if following == end else ""
            elif not _TOKENIZED.search(view.text):
                end = following
        return Replacement(first.start, end, text)

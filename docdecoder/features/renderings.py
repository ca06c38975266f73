"""The run of target words that translates an English term or name, and edits of all of it."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import regex

from docdecoder.analysis.syntax import Sentence, Word
from docdecoder.core.document import Span
from docdecoder.languages.forms import Edit, Morphology, Number, Replacement

_CONTENT = ("NOUN", "PROPN", "ADJ", "VERB", "ADV", "NUM", "X")
_NOUNS = ("NOUN", "PROPN", "X")
_SHORTEST_COPY = 5  # letters; a shorter word may be one of the other language
_SURE, _LINKED, _FAINT = 0.5, 0.35, 0.05  # probabilities of a link


class Rendering(NamedTuple):
    sentence: Sentence
    first: int
    last: int
    head: int
    probability: float  # that its surest link is right, and is the word's only one

    @property
    def words(self) -> Sequence[Word]:
        return self.sentence.words[self.first : self.last + 1]

    @property
    def span(self) -> Span:
        return Span(self.words[0].start, self.words[-1].end)

    @property
    def text(self) -> str:
        return self.sentence.text[slice(*self.span)]

    def with_head(self, form: str) -> str:
        head, text = self.sentence.words[self.head], self.sentence.text
        return text[self.span.start : head.start] + form + text[head.end : self.span.end]

    def put_noun(self, term: str, morphology: Morphology, number: Number) -> Edit | None:
        """The term in its place, with all that agrees with it."""
        edit = morphology.replace_noun(
            as_noun(self.sentence, self.head), self.head, term, number=number
        )
        (start, end), head = self.span, self.sentence.words[self.head]
        own = next((one for one in edit or () if one.start <= head.start < one.end), None)
        if edit is None or own is None or start < own.start < head.start:
            return None
        outside = (one for one in edit if one.end <= start or one.start >= max(end, own.end))
        whole = Replacement(min(start, own.start), max(end, own.end), own.text)
        return tuple(sorted({*outside, whole} - ({own} - {whole})))


def as_noun(sentence: Sentence, index: int) -> Sentence:
    """Taggers take a noun that they do not know for a name or a foreign word."""
    words = list(sentence.words)
    words[index] = replace(words[index], upos="NOUN")
    return sentence if words[index] == sentence.words[index] else Sentence(sentence.text, (*words,))


def find_copy(source: Sentence, target: Sentence, term: Collection[int]) -> Rendering | None:
    """The term itself, if it is left in English and stands once on either side."""
    forms = [source.words[at].form for at in sorted(term)]
    first = _only_place(target, forms)
    if first is None or _only_place(source, forms) is None or len("".join(forms)) < _SHORTEST_COPY:
        return None
    return Rendering(target, first, first + len(forms) - 1, first + len(forms) - 1, 1.0)


def find_by_complement(target: Sentence, term: str) -> Rendering | None:
    """Another noun with a term's own complement: "cuadro de control" for "panel de control"."""
    _, *complement = regex.findall(r"\w+'?", term) or [""]
    first = _only_place(target, complement) if len(complement) > 1 else None
    if not first or target.words[first].upos != "ADP" or target.words[first - 1].upos != "NOUN":
        return None
    return Rendering(target, first - 1, first + len(complement) - 1, first - 1, 1.0)


def _only_place(sentence: Sentence, forms: list[str]) -> int | None:
    own = [word.form for word in sentence.words]
    places = [at for at in range(len(own)) if own[at : at + len(forms)] == forms]
    return places[0] if len(places) == 1 else None


def find_rendering(
    source: Sentence, target: Sentence, links: np.ndarray, term: Collection[int], *, spare: int = 0
) -> Rendering | None:
    """None if the term's translation is scattered, or translates other words too.

    `links` are the probabilities [source word, target word]. The translation may take in
    `spare` more words that have no link.
    """
    is_content = np.array([_is_content(word) for word in target.words], bool)
    parts = [at for at in term if _is_content(source.words[at])]
    others = [at for at, word in enumerate(source.words) if at not in term and _is_content(word)]
    if not parts or not is_content.any():
        return None
    own, taken = links[parts].max(0) * is_content, links[others].max(0, initial=0) * is_content
    best = int(np.where(own > _FAINT, own - taken, -np.inf).argmax())
    if own[best] <= _FAINT:
        return None
    run = _run(target, best, own, taken, lost=spare + int((links[parts].max(1) < _SURE).sum()))
    is_scattered = any(at not in run for at in np.flatnonzero((own > _SURE) & (own > taken)))
    # An unlinked adjective beside it may translate what would else seem to be half of a compound.
    beside = (at for at in (min(run) - 1, max(run) + 1) if 0 <= at < len(own))
    is_modified = any(target.words[at].upos == "ADJ" and taken[at] < _LINKED for at in beside)
    # A link to "de" translates no noun. A placeholder may have any tag.
    is_telling = is_content | [not word.form.isalpha() for word in target.words]
    unlinked = np.delete(links * is_telling, run, axis=1).max(1, initial=0) < _LINKED / 2
    inside = (
        links[at, run].max() > _LINKED or (not is_modified and _is_half(source, at, term))
        for at in others
        if unlinked[at]
    )
    if is_scattered or any(inside):
        return None
    nouns = [at for at in sorted(run) if target.words[at].upos in _NOUNS] or [best]
    head = next((at for at in nouns if target.words[at].head not in run), nouns[0])
    return Rendering(target, min(run), max(run), head, float(own[best] * (1 - taken[best])))


def _is_content(word: Word) -> bool:
    form = word.form
    if word.upos not in _CONTENT and not (len(form) > 1 and form.isupper()):
        return False  # but taggers take "WHO" for a pronoun
    return form.isalnum() or any(map(str.isalnum, form))


def _is_joint(word: Word) -> bool:
    return word.upos in ("ADP", "DET") or word.form == "-"


def _run(target: Sentence, best: int, own: np.ndarray, taken: np.ndarray, lost: int) -> list[int]:
    """The content words around the best link. `lost` words of the term have no link.

    Each of those is most likely a neighbour with none: Gull Island, île des Goélands.
    """
    words, run = target.words, [best]
    lost -= int(own[best] < _SURE)
    for step in (1, -1):
        at = best + step
        while 0 <= at < len(words) and (_is_joint(words[at]) or _is_content(words[at])):
            if _is_content(words[at]):
                is_linked = own[at] > max(_LINKED, taken[at])
                # A noun that only the term lays claim to: workspace, espacio de trabajo.
                is_linked |= words[at].upos in _NOUNS and own[at] > 2 * _FAINT > 2 * taken[at]
                is_tied = words[at].head in run or (words[best].head == at and own[at] >= taken[at])
                is_free = is_tied and taken[at] < _LINKED and words[at].upos not in ("VERB", "ADV")
                if not is_linked and not (is_free and lost > 0):
                    break
                run.append(at)
                lost -= int(own[at] < _SURE)
            at += step
    return run


def _is_half(source: Sentence, at: int, term: Collection[int]) -> bool:
    """Whether a word makes a compound with the term."""
    modifiers = (one for one in term if source.words[one].head == at)
    own = [at] if source.words[at].head in term else []
    return any(source.words[one].deprel == "compound" for one in (*own, *modifiers))

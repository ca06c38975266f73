"""Whom the user's `--gender` settings name."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from docdecoder.analysis.coref.identity import Referent
from docdecoder.analysis.english import lexicon
from docdecoder.analysis.english.phrases import Phrase, Text
from docdecoder.analysis.syntax import WordRef
from docdecoder.analysis.trees import Node
from docdecoder.core.document import GivenGender, PersonGender

_ARTICLES = ("the", "a", "an")


class StatedGenders:
    def __init__(
        self,
        given: Sequence[GivenGender],
        text: Text,
        referents: Mapping[Phrase, Referent],
        segments: Sequence[int],
    ) -> None:
        self._segments = segments
        self._by_name: dict[tuple[str, ...], dict[int | None, PersonGender]] = defaultdict(dict)
        for setting in given:
            self._by_name[_words(setting.name)][setting.segment] = setting.gender
        self._by_name.pop((), None)
        self._by_referent: dict[Referent, dict[int | None, PersonGender]] = defaultdict(dict)
        self.unparsed: list[tuple[WordRef, PersonGender]] = []  # named words that head no phrase
        # Later settings win, but so does the longer name: "Kim Lee" over "Lee".
        for name in sorted(self._by_name, key=len):
            if name not in (("i",), ("you",)):
                self._apply(name, text, referents)

    def __bool__(self) -> bool:
        return bool(self._by_name)

    def of_referent(self, referent: Referent, sentence: int) -> PersonGender | None:
        return self._in_force(self._by_referent.get(referent, {}), sentence)

    def of_name(self, name: str, sentence: int) -> PersonGender | None:
        """For a speaker, "I" or "you"."""
        return self._in_force(self._by_name.get(_words(name), {}), sentence)

    def of_plural(self, head: Node, name: str, sentence: int) -> PersonGender | None:
        """The longest name that fits counts: "bus drivers" before "drivers"."""
        below = (one for child in head.dependents for one in child.dependents)
        words = {name, *(word.form.lower() for word in (*head.dependents, *below))}
        fitting = (own for own in self._by_name if own[-1] == name and set(own) <= words)
        longest = max(fitting, key=len, default=())
        return self._in_force(self._by_name.get(longest, {}), sentence)

    def _in_force(
        self, settings: Mapping[int | None, PersonGender], sentence: int
    ) -> PersonGender | None:
        return settings.get(self._segments[sentence]) or settings.get(None)

    def _apply(
        self, name: tuple[str, ...], text: Text, referents: Mapping[Phrase, Referent]
    ) -> None:
        named = {referents[phrase] for phrase in text if _is_named(phrase, referents[phrase], name)}
        for referent in named:
            referent.is_person = True
            self._by_referent[referent].update(self._by_name[name])
        if not named:
            for ref in _occurrences(name, text):
                if gender := self._in_force(self._by_name[name], ref.sentence):
                    self.unparsed.append((ref, gender))


def _words(name: str) -> tuple[str, ...]:
    name = unicodedata.normalize("NFC", name).lower()
    words = tuple(word.rstrip(".") for word in name.replace("-", " ").split())
    return words[1:] if len(words) > 1 and words[0] in _ARTICLES else words


def _is_named(phrase: Phrase, referent: Referent, name: tuple[str, ...]) -> bool:
    if phrase.kind == "pronoun" or phrase.plural or referent.phrases[0].is_he_or_she:
        return False
    own = _words(" ".join(phrase.words))
    if phrase.kind == "noun":
        modifiers = [word.form.lower() for word in phrase.node.children("compound", "amod")]
        return own[-1:] == name[-1:] and set(name) <= {*own, *modifiers}
    if len(name) > 1 and lexicon.is_title(name[0]):
        # "Mrs Lee" is not Mr Lee.
        if referent.gender and lexicon.title_gender(name[0]) not in (None, referent.gender):
            return False
        name = name[1:]
    full = set(_words(" ".join(referent.name)))
    return bool(full) and (set(name) <= full or full <= set(name))


def _occurrences(name: tuple[str, ...], text: Text) -> Iterator[WordRef]:
    """Where a name stands that the parser took for something else."""
    for sentence, nodes in enumerate(text.trees):
        forms = [node.form.lower() for node in nodes]
        for end in range(len(name), len(forms) + 1):
            ref = WordRef(sentence, end - 1)
            if tuple(forms[end - len(name) : end]) == name and not text.phrase_at(ref):
                yield ref

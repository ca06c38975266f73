"""Which English words are names that a translation keeps, judged by all their uses."""

from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

import regex

from docdecoder.analysis.english import lexicon
from docdecoder.analysis.syntax import Sentence, Word
from docdecoder.core.document import Span
from docdecoder.languages.inflection.wordlist import word_list

_NAME = regex.compile(r"\p{Lu}\p{Ll}{2,}|(?:\p{Ll}|\p{Lu}\p{Ll}+)(?:\p{Lu}\p{Ll}+)+")  # Rose, iPad
_TRANSLATED = ("GPE", "LOC", "FAC", "NORP", "LANGUAGE", "DATE", "TIME", "EVENT", "LAW")
_VERBS = ("VERB", "AUX")
_LIST_NEIGHBOURS = 3  # lines on either side


class _Use(NamedTuple):
    """A word with a capital. The parser's view of any one is unreliable."""

    sentence: Sentence
    at: int

    @property
    def word(self) -> Word:
        return self.sentence.words[self.at]

    def neighbour(self, step: int) -> Word:
        words = self.sentence.words
        return words[self.at + step] if 0 <= self.at + step < len(words) else Word("", 0, 0)

    @property
    def is_first(self) -> bool:
        """So that it would have a capital anyway."""
        before = self.neighbour(-1).form
        return not before[-1:].isalpha() and before != ","

    @property
    def is_alone(self) -> bool:
        """Not so in "Gull Island" or "Secretary of Defense"."""
        step = -2 if self.neighbour(-1).form == "of" else -1
        follows = self.neighbour(step).form.istitle() and self.at + step > 0
        return not follows and not self.neighbour(1).form.istitle()

    @property
    def is_common_noun(self) -> bool:
        """As "the Tenant", "Tenant shall" and the title in "Uncle Tom" are."""
        after = self.neighbour(1)
        if lexicon.is_title(self.word.form.lower()) and after.upos == "PROPN":
            return True
        has_article = self.neighbour(-1).form.lower() in ("the", "a", "an", "my", "your", "our")
        is_role = lexicon.animacy(self.word.form.lower()) != "thing" and after.form == "shall"
        return is_role or (has_article and self.is_alone and after.upos != "NOUN")

    @property
    def is_subject(self) -> bool:
        return self.is_alone and self.neighbour(1).upos in _VERBS

    @property
    def is_person(self) -> bool:
        word = self.word
        is_given_name = word.form.lower() in lexicon.word_list("given_names")
        return word.upos == "PROPN" and (word.entity == "PERSON" or is_given_name)


def name_spans(sentences: Sequence[Sentence]) -> list[tuple[Span, ...]]:
    """For each sentence of a document, the words of its names."""
    names = _find_names(sentences)
    return [tuple(Span(w.start, w.end) for w in _name_words(one, names)) for one in sentences]


def _find_names(sentences: Sequence[Sentence]) -> frozenset[str]:
    """Those of people and products. Places and institutions may have translations."""
    uses = defaultdict(list)
    for sentence in sentences:
        for at, word in enumerate(sentence.words):
            if _NAME.fullmatch(word.form):
                uses[word.form].append(_Use(sentence, at))
    forms = {word.form for sentence in sentences for word in sentence.words}
    named = (form for form, own in uses.items() if _is_name(form, own, form.lower() in forms))
    return frozenset((*named, *_listed_names(sentences)))


def _is_name(form: str, uses: Sequence[_Use], has_lower_case: bool) -> bool:
    if 2 * sum(one.is_common_noun or one.word.entity in _TRANSLATED for one in uses) >= len(uses):
        return False
    if not form.istitle():
        return True
    plain = [one for one in uses if not _is_heading(one.sentence)]
    is_given_name = form.lower() in lexicon.word_list("given_names")
    if is_given_name and any(one.word.upos == "PROPN" or not one.is_first for one in plain):
        return True
    if len(uses) == 1 and uses[0].is_first and uses[0].is_alone:
        return False  # its capital may have misled the parser
    if 2 * sum(one.word.entity == "PERSON" for one in uses) >= len(uses):
        return any(one.word.upos == "PROPN" for one in uses)
    # An ordinary word is a name if it keeps its capital, and acts or cannot be a noun.
    word = form.lower()
    if has_lower_case or word not in word_list("en") or word in lexicon.word_list("groups"):
        return False
    alone = [one for one in plain if one.is_alone and not one.is_first]
    is_adverb = word.endswith("ly") and any(one.word.upos == "ADV" for one in uses)
    if is_adverb:
        verbs = (one.neighbour(1) for one in plain if one.is_subject)
        return bool(alone) or sum(verb.feats.get("Person") == "3" for verb in verbs) > 1
    is_thing = lexicon.animacy(word) == "thing" and not any(one.is_common_noun for one in uses)
    acts = any(one.is_subject and one.word.feats.get("Number") == "Sing" for one in plain)
    return is_thing and acts and len(uses) > 1 and any(one.word.upos == "PROPN" for one in alone)


def _is_heading(sentence: Sentence) -> bool:
    return not any(word.form.islower() and len(word.form) > 3 for word in sentence.words)


def _listed_names(sentences: Sequence[Sentence]) -> Iterator[str]:
    """A line of two or three words with capitals is a name if most such lines near it are."""
    lines = {}
    for number, sentence in enumerate(sentences):
        words = [_Use(sentence, at) for at, w in enumerate(sentence.words) if w.upos != "PUNCT"]
        if len(words) in (2, 3) and all(one.word.form.istitle() for one in words):
            lines[number] = words
    for number, words in lines.items():
        near = range(number - _LIST_NEIGHBOURS, number + _LIST_NEIGHBOURS + 1)
        people = [any(one.is_person for one in lines[at]) for at in near if at in lines]
        if sum(people) > max(1, len(people) / 2):
            yield from (one.word.form for one in words)


def _name_words(sentence: Sentence, names: Set[str]) -> Iterator[Word]:
    """The words that are these names, which the "Will" of "Will you come?" is not."""
    for use in (_Use(sentence, at) for at, word in enumerate(sentence.words) if word.form in names):
        is_other_word = use.is_first and use.word.upos in (*_VERBS, "ADJ") and not use.is_subject
        is_other_word &= use.neighbour(1).form not in names
        if not (is_other_word or use.is_common_noun or use.word.entity in _TRANSLATED):
            yield use.word

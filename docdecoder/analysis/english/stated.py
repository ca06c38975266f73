"""Which of a document's referents are the people whom the user or the project names."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from docdecoder.analysis.coref.identity import Referent
from docdecoder.analysis.coref.linking import Pronoun
from docdecoder.analysis.english import lexicon
from docdecoder.analysis.english.evidence import Clue, Evidence
from docdecoder.analysis.english.phrases import Phrase, Text
from docdecoder.analysis.syntax import WordRef
from docdecoder.analysis.trees import Node
from docdecoder.core.document import PersonGender
from docdecoder.core.project import Character, name_key

_FOUND = 0.97  # that a gender which a survey found is right
_DESCRIBED = 0.95  # that "the caretaker" is the one whom the project calls so
_PLAIN = 0.8  # from this confidence on, the text shows a gender plainly
_PARTICIPANTS = (("i",), ("you",))

_Words = tuple[str, ...]


class _Match(NamedTuple):
    person: Character
    is_sure: bool = True  # it is not, by a description that others may share


_Matches = dict[int | None, _Match]  # by segment; None holds for the whole document


class StatedGenders:
    def __init__(
        self,
        people: Sequence[Character],
        text: Text,
        referents: Mapping[Phrase, Referent],
        segments: Sequence[int],
    ) -> None:
        self._text, self._segments = text, segments
        self._by_word: dict[str, list[tuple[_Words, Character]]] = defaultdict(list)
        for person in people:
            for name in dict.fromkeys(map(_words, person.names)):
                for word in set(name):
                    self._by_word[word].append((name, person))
        self._labels: dict[str, _Matches] = {}
        everybody = dict.fromkeys(referents.values()) if people else ()
        self._by_referent = {one: found for one in everybody if (found := self._matches(one))}
        self._drop_relatives()
        for referent, matches in self._by_referent.items():
            referent.is_person |= any(one.is_sure for one in matches.values())
        self.unparsed = list(self._unparsed(text))  # named words that head no phrase

    def __bool__(self) -> bool:
        return bool(self._by_word)

    def of_referent(self, referent: Referent, sentence: int) -> PersonGender | None:
        """The gender that is certain."""
        return _certain(self._in_force(self._by_referent.get(referent, {}), sentence))

    def of_name(self, name: str, sentence: int) -> PersonGender | None:
        """Likewise, for a speaker's label, "I" or "you"."""
        return _certain(self._in_force(self._labelled(name), sentence))

    def of_plural(self, head: Node, name: str, sentence: int) -> PersonGender | None:
        """The longest name that fits counts: "bus drivers" before "drivers"."""
        below = (one for child in head.dependents for one in child.dependents)
        words = {name, *(word.form.lower() for word in (*head.dependents, *below))}
        fitting = (
            (len(own), _Match(person))
            for own, person in self._by_word.get(name, ())
            if own[-1] == name and set(own) <= words
        )
        return _certain(self._in_force(_best(fitting), sentence))

    def name(self, person: Referent, label: str, sentence: int) -> str:
        """The main name that the project has for somebody; empty if it has none."""
        match = self._match([person], label, sentence)
        return match.person.name if match else ""

    def clue(
        self, referents: Sequence[Referent], label: str, sentence: int, shown: Clue | None
    ) -> Clue | None:
        """What decides the gender of a referent and the person that it is, or of their label.

        `shown` is the text's own clue. What is certain overrules it, and the rest is added to it.
        """
        match = self._match(referents, label, sentence)
        if not match or not (gender := match.person.gender):
            return shown
        found = match.person.found
        if _certain(match):
            return Clue(None, gender, 1.0)
        known = Clue(None, gender, _FOUND ** bool(found) * _DESCRIBED ** (not match.is_sure), found)
        if shown is None or shown.gender == gender:
            return max(filter(None, (shown, known)), key=lambda clue: clue.confidence)
        if not match.is_sure and shown.confidence >= _PLAIN:
            return shown  # somebody else of that description
        weaker, stronger = sorted((shown, known), key=lambda clue: clue.confidence)
        own, other = stronger.confidence, weaker.confidence
        odds = own * (1 - other), other * (1 - own)
        return stronger._replace(confidence=odds[0] / sum(odds))

    def join(self, evidence: Evidence) -> None:
        """Make one person of those who go by several names."""
        mains: dict[str, Referent] = {}
        for referent in sorted(self._by_referent, key=lambda one: not one.name):
            match = self._by_referent[referent].get(None)
            if match is None or not match.person.also:
                continue
            shown = evidence.clue(referent, referent.phrases[0].ref)
            differs = shown and shown.confidence >= _PLAIN and shown.gender != match.person.gender
            is_another = not match.is_sure and evidence.person(referent).name
            if is_another or (differs and match.person.gender and not match.is_sure):
                del self._by_referent[referent][None]
            else:
                evidence.join(referent, mains.setdefault(match.person.name, referent))

    def contradictions(self, pronouns: Iterable[Pronoun]) -> Iterator[tuple[Character, WordRef]]:
        """Those whose stated gender the text speaks against, each with the first such word."""
        shown = [
            (one, one.marked.evidence, one.gender)
            for one in self._by_referent
            if one.marked and one.marked.evidence
        ]
        for pronoun in pronouns:
            likely = (one for one, chance in pronoun.expected.items() if chance >= _PLAIN)
            shown += [(one, pronoun.phrase.ref, pronoun.phrase.gender) for one in likely]
        votes: Counter[Character] = Counter()
        first: dict[Character, WordRef] = {}
        for referent, word, gender in shown:
            match = self._in_force(self._by_referent.get(referent, {}), word.sentence)
            if match and (stated := _certain(match)):
                votes[match.person] += 1 if gender != stated else -1
                if gender != stated:
                    first[match.person] = min(word, first.get(match.person, word))
        return ((person, word) for person, word in first.items() if votes[person] > 0)

    def _match(self, referents: Sequence[Referent], label: str, sentence: int) -> _Match | None:
        tables = (*(self._by_referent.get(one, {}) for one in referents), self._labelled(label))
        found = [match for table in tables if (match := self._in_force(table, sentence))]
        return min(found, key=lambda one: (not one.person.gender, not one.is_sure), default=None)

    def _in_force(self, matches: _Matches, sentence: int) -> _Match | None:
        return matches.get(self._segments[sentence]) or matches.get(None) if matches else None

    def _labelled(self, label: str) -> _Matches:
        if label not in self._labels:
            words = _words(label)
            self._labels[label] = _best(self._named(_untitled(words), {words}, None))
        return self._labels[label]

    def _matches(self, referent: Referent) -> _Matches:
        phrases = [one for one in referent.phrases if one.kind != "pronoun" and not one.plural]
        if not phrases or referent.phrases[0].is_he_or_she:
            return {}
        names = (one for one in phrases if one.kind == "name")
        spellings = {_words(f"{title_of(self._text, one)} {one.spelled}") for one in names}
        fitting = list(self._named(_words(" ".join(referent.name)), spellings, referent.gender))
        for phrase in (one for one in phrases if one.kind == "noun"):
            fitting += self._described(phrase, is_named=bool(referent.name))
        return _best(fitting)

    def _named(
        self, full: _Words, spellings: set[_Words], gender: PersonGender | None
    ) -> Iterator[tuple[int, _Match]]:
        """Those who may have a name, each with how well it fits. `spellings` have their titles."""
        for name, person in {one: None for word in full for one in self._by_word.get(word, ())}:
            bare, known = set(_untitled(name)), set(_words(" ".join(person.names)))
            titled = lexicon.title_gender(name[0]) if len(name) > 1 else None
            if gender and (titled or gender) != gender:
                continue  # "Mrs Lee" is not Mr Lee
            is_one_of_cast = bool(person.also or person.found)
            differs = gender and person.gender not in (None, gender)
            if differs and is_one_of_cast and name not in spellings:
                continue
            # "Okafor" alone stands for Ada Okafor, but Tom Voss, also "Voss", is not Lena Voss.
            is_part = bare <= set(full) and (set(full) <= known or not is_one_of_cast)
            if is_part or (set(full) <= bare and name not in _PARTICIPANTS):
                rank = 100 + len(name) * (name in spellings) * 10 + len(bare) * is_part
                yield rank, _Match(person)

    def _described(self, phrase: Phrase, *, is_named: bool) -> Iterator[tuple[int, _Match]]:
        own = _words(" ".join(phrase.words))
        modifiers = phrase.node.children("compound", "amod", "nmod:poss")
        words = {*own, *(word.form.lower() for word in modifiers)}
        for name, person in self._by_word.get(own[-1], ()) if own else ():
            if name[-1] != own[-1] or not set(name) <= words:
                continue
            if name == _words(person.name) and not person.found:
                yield len(name), _Match(person)
            elif not is_named and not phrase.describes and phrase.determiner not in ("a", "other"):
                yield len(name), _Match(person, is_sure=person.segment is not None)

    def _drop_relatives(self) -> None:
        """With "Lee" stated to be a man, Mrs Lee is another person if there is a Lee who may be."""
        clashes = {
            (referent, key): referent.gender not in (None, match.person.gender)
            for referent, matches in self._by_referent.items()
            for key, match in matches.items()
            if referent.name and match.person.gender
        }
        met = {self._by_referent[one][key] for (one, key), clash in clashes.items() if not clash}
        for (referent, key), clash in clashes.items():
            if clash and self._by_referent[referent][key] in met:
                del self._by_referent[referent][key]

    def _unparsed(self, text: Text) -> Iterator[tuple[WordRef, PersonGender]]:
        """Where a stated name stands that the parser always took for something else."""
        met = {one.person.name for own in self._by_referent.values() for one in own.values()}
        for sentence, nodes in enumerate(text.trees) if self else ():
            forms = tuple(node.form.lower() for node in nodes)
            for end, form in enumerate(forms, 1):
                fitting = (
                    (len(name), _Match(person))
                    for name, person in self._by_word.get(form, ())
                    if forms[:end][-len(name) :] == name == _words(person.name)
                    and name not in _PARTICIPANTS
                    and person.name not in met
                    # A chapter without Will has "will" all the same.
                    and (not person.name.istitle() or nodes[end - 1].form[0].isupper())
                )
                ref = WordRef(sentence, end - 1)
                gender = _certain(self._in_force(_best(fitting), sentence))
                if gender and not text.phrase_at(ref):
                    yield ref, gender


def _words(name: str) -> _Words:
    return tuple(name_key(name).split())


def _untitled(name: _Words) -> _Words:
    return name[1:] if len(name) > 1 and lexicon.is_title(name[0]) else name


def title_of(text: Text, name: Phrase) -> str:
    """Such as "Mrs" or "Captain", without a full stop; empty if the name has none."""
    nodes, first = text.trees[name.ref.sentence], re.split("[ -]", name.spelled)[0]
    starts = (one.index for one in nodes if one.form == first)
    start = min(starts, key=lambda at: abs(at - name.ref.word), default=0)
    before = (one.form for one in reversed(nodes[max(start - 2, 0) : start]) if one.form != ".")
    word = next(before, "").rstrip(".")
    is_title = lexicon.is_title(word.lower()) or lexicon.animacy(word.lower()) == "person"
    return word if is_title and word.istitle() else ""


def _certain(match: _Match | None) -> PersonGender | None:
    return match.person.gender if match and match.is_sure and not match.person.found else None


def _best(fitting: Iterable[tuple[int, _Match]]) -> _Matches:
    """Two people who fit equally well are left for the text to tell apart."""
    ranked: dict[int | None, dict[int, dict[str, _Match]]] = defaultdict(lambda: defaultdict(dict))
    for rank, match in fitting:
        ranked[match.person.segment][rank][match.person.name] = match
    best = {segment: list(own[max(own)].values()) for segment, own in ranked.items()}
    return {
        segment: first if not others else first._replace(person=_either(first.person))
        for segment, (first, *others) in best.items()
        if all(one.person.gender == first.person.gender for one in others)
    }


def _either(person: Character) -> Character:
    """One of several who have this gender."""
    return person._replace(name="", also=())

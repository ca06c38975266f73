"""The one target word that stands for a source word, given links that may be wrong or missing."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from docdecoder.analysis.alignment.objects import ENGLISH_OBJECTS
from docdecoder.analysis.english.grammar import link
from docdecoder.analysis.english.lexicon import (
    FIRST_PERSON,
    PRONOUN_GENDERS,
    SECOND_PERSON,
    animacy,
)
from docdecoder.analysis.english.predicates import is_active
from docdecoder.analysis.syntax import ROOT, Sentence, Word
from docdecoder.analysis.trees import Node
from docdecoder.analysis.words import table_form
from docdecoder.languages.added_pronouns import find_added_pronouns
from docdecoder.languages.base import Language
from docdecoder.languages.forms import Reading
from docdecoder.languages.registry import load_morphology

Links = list[tuple[int, int]]  # (source word, target word)

# Of the words linked to a source word, the one that stands for it, by part of speech, best first.
_COUNTERPARTS = {
    "NOUN": ("NOUN", "PROPN", "ADJ", "VERB", "PRON"),
    "PROPN": ("PROPN", "NOUN", "ADJ"),
    "PRON": ("PRON", "DET"),
    "ADJ": ("ADJ", "NOUN", "VERB"),
    "VERB": ("VERB", "ADJ", "NOUN"),
}
_FARTHEST = 4  # words, from where a link or the diagonal puts it
_OBJECTS = ("obj", "iobj", "obl")
_SAME_FUNCTION = {"nsubj": ("nsubj",), "obj": _OBJECTS, "iobj": _OBJECTS, "obl": _OBJECTS}


def counterpart(source_upos: str, target_upos: Sequence[str]) -> int:
    """Which of some linked words stands for a source word."""
    order = _COUNTERPARTS.get(source_upos, ())
    ranks = [order.index(upos) if upos in order else len(order) for upos in target_upos]
    return ranks.index(min(ranks))


class Anchors:
    def __init__(
        self, source: Sentence, target: Sentence, links: Links, language: Language
    ) -> None:
        self.source = source
        self.target = target
        self.language = language
        self._pronouns = language.pronouns
        self._subjects = (*self._pronouns.he_or_she, *self._pronouns.other_subjects)
        self._linked: dict[int, list[int]] = defaultdict(list)
        links = [(s, t) for s, t in links if not self._is_polite_for_third(source.words[s], t)]
        for own, other in sorted(links):
            self._linked[own].append(other)
        self._claims = [(s, t) for s, t in links if _claims(source.words[s], target.words[t])]
        self._taken = {t for _, t in self._claims}

    def of(self, word: int) -> int | None:
        own = self.source.words[word]
        if own.upos in ("VERB", "ADJ"):
            return self._added_pronouns.get(word, self._by_links(word))
        found = self._by_links(word)
        if own.entity == "PERSON" and own.upos == "PROPN":
            return self._of_name(word, found)
        if own.upos == "PROPN" and found is not None and not _is_person(own):
            other = self.target.words[found]
            if other.form.islower() and (other.upos == "VERB" or self._read(found).guessed):
                return None  # a name that was taken for a word must not be inflected
        return self._of_person(word, found) if _is_person(own) else found

    def has_own_gender(self, word: int, target: int) -> bool:
        """Whether a predicate's translation has a gender that is not its subject's."""
        if self.source.words[word].upos not in ("VERB", "ADJ") or word in self._added_pronouns:
            return False
        node = self._nodes[word]
        if node.deprel == "amod":
            return False
        if self._read(target).upos == "NOUN":  # "was terrified", "sintió terror"
            return is_active(node) or not self._names_person(target)
        # The participle of "the judge fired him", "il a été renvoyé", is not the judge's.
        return is_active(node) and self.target.words[target].feats.get("VerbForm") != "Fin"

    @cached_property
    def _nodes(self) -> list[Node]:
        return link(self.source)

    @cached_property
    def _added_pronouns(self) -> dict[int, int]:
        return find_added_pronouns(
            self._nodes, self.target, self._linked, self._taken, self.language
        )

    def _read(self, target: int) -> Reading:
        return load_morphology(self.language.code).read(self.target, target)

    def _names_person(self, target: int) -> bool:
        reading = self._read(target)
        if reading.upos == "ADJ" and not reading.fixed:  # taggers take a bare noun for one
            reading = load_morphology(self.language.code).read_alone(reading.form)
        return reading.upos == "NOUN" and not reading.fixed and not reading.guessed

    def _of_name(self, word: int, found: int | None) -> int | None:
        """A name is mostly spelt the same, and never becomes a small word."""
        name, targets = self.source.words[word].form, self.target.words
        same = [t for t, other in enumerate(targets) if other.form in (name, name + "s")]
        if same:
            place = self._diagonal(word) if found is None else found
            return min(same, key=lambda t: abs(t - place))
        if found is None or targets[found].upos == "PRON" or self.target.text.islower():
            return found
        return None if targets[found].form.islower() else found

    def _of_person(self, word: int, found: int | None) -> int | None:
        """Aligners give "driver" to the "bus" of "chauffeur de bus", or to nothing."""
        own, targets = self.source.words[word], self.target.words
        parts = [word, *self.source.children(word, "compound", "amod")]
        parts += [own.head] * (own.deprel.endswith("poss") or own.deprel == "compound")
        rivals = [(s, t) for s, t in self._claims if s not in parts]
        people = [(s, t) for s, t in rivals if _is_person(self.source.words[s])]
        if found is not None and self._nearest_source(found, [(word, found), *people]) != word:
            found = None
        is_shared = any(t == found and s != word for s, t in self._claims)
        if found is not None:
            is_person = self._names_person(found) or self._is_bare_adjective(found)
            head, is_complement = targets[found].head, targets[found].deprel in ("nmod", "obl")
            is_free = is_complement and all(t != head for _, t in people)
            if is_free and (is_shared or not is_person) and self._names_person(head):
                return head
            if is_person:
                return found
        near = [t for t in self._people_near(word, parts) if all(t != other for _, other in rivals)]
        if found is not None and targets[found].upos == "NOUN" and not is_shared:
            # It may be right, as "victime" is, so only a link or an "as" overrules it.
            linked = {t for s in parts for t in self._linked.get(s, ())}
            markers = self.language.role_markers
            near = [t for t in near if t in linked or targets[t - 1].form.lower() in markers]
        return near[0] if near else found

    def _nearest_source(self, target: int, links: Links) -> int:
        sources = (s for s, t in links if t == target)
        return min(sources, key=lambda s: abs(self._diagonal(s) - target))

    def _people_near(self, word: int, parts: Sequence[int]) -> list[int]:
        """The nouns for people near the translation of a noun's parts, nearest first."""
        linked = [t for s in parts for t in self._linked.get(s, ())]
        places = linked or [round(self._diagonal(word))]
        indices = range(len(self.target.words))
        distances = sorted((min(abs(t - place) for place in places), t) for t in indices)
        numbers = (None, self.source.words[word].feats.get("Number"))
        return [
            t
            for distance, t in distances
            if distance <= _FARTHEST and self._names_person(t) and self._read(t).number in numbers
        ]

    def _is_bare_adjective(self, target: int) -> bool:
        """One that stands for a person by itself: "el acusado"."""
        word = self.target.words[target]
        return word.upos == "ADJ" and word.deprel != "amod" and not self._read(target).fixed

    def _diagonal(self, word: int) -> float:
        return word * len(self.target.words) / len(self.source.words)

    def _by_links(self, word: int) -> int | None:
        own, targets = self.source.words[word], self.target.words
        linked = self._linked.get(word, [])
        linked = [t for t in linked if not self._is_subject_for_object(own, t)]
        if own.upos in ("NOUN", "PRON") and not any(self._may_stand_for(word, t) for t in linked):
            found = self._in_the_same_place(word)
            found = self._whole_compound(word) if found is None else found
            if found is not None:
                return found
            linked = [t for t in linked if targets[t].form.lower() not in self._pronouns.reflexives]
        linked = [t for t in linked if not self._is_other_pronoun(own, targets[t])]
        if own.upos == "PRON" and not any(targets[t].upos in _COUNTERPARTS["PRON"] for t in linked):
            predicate = self._subjectless_predicate(word)
            if predicate is not None:
                return predicate
        if not linked:
            return self._last_verb(word) if own.upos == "VERB" else None
        best = linked[counterpart(own.upos, [targets[t].upos for t in linked])]
        return self._head_of_compound(word, best)

    def _last_verb(self, word: int) -> int | None:
        """The first verb without a link, from where the verb's neighbours have gone."""
        if not self.language.puts_verbs_last:
            return None
        linked = {t for own in self._linked.values() for t in own}
        start = min(
            (t for s in self.source.children(word) for t in self._linked.get(s, ())), default=0
        )
        verbs = (t for t, other in enumerate(self.target.words) if other.upos == "VERB")
        return next((t for t in verbs if t >= start and t not in linked), None)

    def _head_of_compound(self, word: int, target: int) -> int:
        """Aligners keep the English order in "credit card", "carte de crédit"."""
        own, modifiers = self.target.words[target], self.source.children(word, "compound")
        crossed = own.deprel == "nmod" and any(
            own.head in self._linked.get(modifier, ()) for modifier in modifiers
        )
        return own.head if crossed and self.target.words[own.head].upos == "NOUN" else target

    def _whole_compound(self, word: int) -> int | None:
        """A language may have one word for "bus driver", and the aligner may give it to "bus"."""
        modifiers = self.source.children(word, "compound") if self.language.joins_compounds else []
        linked = (target for modifier in modifiers for target in self._linked.get(modifier, ()))
        return next((t for t in linked if self.target.words[t].upos == "NOUN"), None)

    def _may_stand_for(self, word: int, target: int) -> bool:
        own, other = self.source.words[word], self.target.words[target]
        if own.upos == "NOUN":
            return other.upos in ("NOUN", "PROPN", "ADJ")
        if own.deprel.endswith("poss"):
            return other.upos in ("DET", "PRON")
        reflexive = other.form.lower() in self._pronouns.reflexives and "Reflex" not in own.feats
        is_pronoun = other.upos in _COUNTERPARTS["PRON"] and not self._is_other_pronoun(own, other)
        return is_pronoun and not reflexive

    def _in_the_same_place(self, word: int) -> int | None:
        """A free target word with the same function. Aligners miss rare nouns, and "she"-"er"."""
        own, targets = self.source.words[word], self.target.words
        determiners = self.source.children(word, "det")
        nearby = [targets[t].head for s in determiners for t in self._linked.get(s, [])]
        relations = _SAME_FUNCTION.get(own.deprel.partition(":")[0], ())
        if own.deprel.endswith("poss"):
            relations = ("det",) if own.upos == "PRON" else ("nmod",)
        for head in self._linked.get(own.head, []):
            auxiliary = targets[head].deprel.startswith(("aux", "cop"))
            children = self.target.children(targets[head].head if auxiliary else head)
            nearby += [t for t in children if targets[t].deprel.startswith(relations)]
        if own.upos == "PRON" and own.feats.get("Person") == "3" and own.deprel.startswith("nsubj"):
            subjects = [t for t, other in enumerate(targets) if self._is_personal_subject(other)]
            place = self._diagonal(word)
            near = (t for t in subjects if abs(t - place) <= _FARTHEST)
            nearby += sorted(near, key=lambda t: abs(t - place))
        free = (
            t
            for t in nearby
            if t != ROOT and t not in self._taken and not self._is_polite_for_third(own, t)
        )
        return next((t for t in free if self._may_stand_for(word, t)), None)

    def _subjectless_predicate(self, pronoun: int) -> int | None:
        """Where a subject is dropped, the predicate is what shows its gender."""
        own = self.source.words[pronoun]
        if (
            not (self.language.drops_subjects and own.deprel.startswith("nsubj"))
            or own.head == ROOT
        ):
            return None
        predicate = self._by_links(own.head)
        if predicate is None or self.target.children(predicate, "nsubj", "nsubj:pass"):
            return None
        return predicate if self.target.words[predicate].upos in ("ADJ", "VERB") else None

    def _is_polite_for_third(self, source: Word, index: int) -> bool:
        """An imperative's polite pronoun has no English word, and "it" is soon linked to it."""
        form = self.target.words[index].form
        is_polite = index > 0 and form.istitle() and form.lower() in self._pronouns.polite
        is_object = source.form.lower() in ENGLISH_OBJECTS
        return is_polite and is_object and self.target.words[index - 1].form.isalpha()

    def _is_subject_for_object(self, source: Word, index: int) -> bool:
        """An object is soon linked to the subject beside its translation: "il l'a poussé"."""
        target, objects = self.target.words[index], self.language.object_pronouns
        if (source.upos, source.deprel) != ("PRON", "obj") or objects is None:
            return False
        own, *following = (table_form(one.form) for one in self.target.words[index : index + 2])
        if own in objects.pronouns or own not in self._subjects:
            return False
        has_object = bool(self.target.children(target.head, "obj"))
        return has_object or any(one in objects.pronouns for one in following)

    def _is_other_pronoun(self, source: Word, target: Word) -> bool:
        """Whether a pronoun cannot be a person's. A dropped "she" lands on an object clitic."""
        form, other, own = source.form.lower(), target.form.lower(), self._pronouns
        if form in FIRST_PERSON | SECOND_PERSON:
            is_polite = form == "you" and other in own.polite
            is_third = other in (*own.impersonal, *own.object_clitics, *own.he_or_she)
            classes = self.language.pronoun_classes
            is_third |= bool(classes and classes.gender_of(other, is_object=True))
            return is_third and not is_polite
        is_object = source.deprel == "nsubj" and other in own.object_clitics
        is_thing = other in own.impersonal or other.endswith(own.relative_endings)
        return form in PRONOUN_GENDERS and (is_object or is_thing)

    def _is_personal_subject(self, word: Word) -> bool:
        return word.deprel.startswith("nsubj") and word.form.lower() in self._subjects


def _is_person(word: Word) -> bool:
    return word.upos in ("NOUN", "PROPN") and animacy(word.lemma.lower()) == "person"


def _claims(source: Word, target: Word) -> bool:
    """Whether a link rules a target word out for others. A dropped "I" lands on any pronoun."""
    persons = {word.feats.get("Person") for word in (source, target)} - {None}
    return source.upos in ("NOUN", "PROPN", "PRON") and len(persons) < 2

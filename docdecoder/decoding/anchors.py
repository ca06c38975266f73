"""The one target word that stands for a source word, given links that may be wrong or missing."""

import re
from collections import defaultdict
from collections.abc import Sequence

from docdecoder.alignment.objects import ENGLISH_OBJECTS
from docdecoder.analysis.syntax import ROOT, Sentence, Word

Links = list[tuple[int, int]]  # (source word, target word)

# Of the words linked to a source word, the one that stands for it, by part of speech, best first.
_COUNTERPARTS = {
    "NOUN": ("NOUN", "PROPN", "ADJ", "VERB", "PRON"),
    "PROPN": ("PROPN", "NOUN", "ADJ"),
    "PRON": ("PRON", "DET"),
    "ADJ": ("ADJ", "NOUN", "VERB"),
    "VERB": ("VERB", "ADJ", "NOUN"),
}
_REFLEXIVES = ("se", "s'", "s’", "sich")
_HE_OR_SHE = ("il", "elle", "er", "sie", "él", "ella")
_PERSONAL_SUBJECTS = (*_HE_OR_SHE, "ils", "elles", "es", "ellos", "ellas")
_HIS_OR_HER = re.compile(r"(sein|ihr)(e[mnrs]?)?")
_FARTHEST_PRONOUN = 4  # words, from where the diagonal puts it
_OBJECTS = ("obj", "iobj", "obl")
_SAME_FUNCTION = {"nsubj": ("nsubj",), "obj": _OBJECTS, "iobj": _OBJECTS, "obl": _OBJECTS}


def counterpart(source_upos: str, target_upos: Sequence[str]) -> int:
    """Which of some linked words stands for a source word."""
    order = _COUNTERPARTS.get(source_upos, ())
    ranks = [order.index(upos) if upos in order else len(order) for upos in target_upos]
    return ranks.index(min(ranks))


class Anchors:
    def __init__(self, source: Sentence, target: Sentence, links: Links, language: str) -> None:
        self.source = source
        self.target = target
        self.language = language
        self._linked: dict[int, list[int]] = defaultdict(list)
        links = [(s, t) for s, t in links if not _is_polite_for_third(source.words[s], target, t)]
        for own, other in sorted(links):
            self._linked[own].append(other)
        self._taken = {t for s, t in links if _claims(source.words[s], target.words[t])}

    def of(self, word: int) -> int | None:
        own, targets = self.source.words[word], self.target.words
        linked = self._linked.get(word, [])
        if own.upos in ("NOUN", "PRON") and not any(self._may_stand_for(word, t) for t in linked):
            found = self._in_the_same_place(word)
            found = self._whole_compound(word) if found is None else found
            if found is not None:
                return found
            linked = [t for t in linked if targets[t].form.lower() not in _REFLEXIVES]
        if own.upos == "PRON" and not any(targets[t].upos in _COUNTERPARTS["PRON"] for t in linked):
            predicate = self._subjectless_predicate(word)
            if predicate is not None:
                return predicate
        if not linked:
            return None
        best = linked[counterpart(own.upos, [targets[t].upos for t in linked])]
        pronoun = self._added_pronoun(word, best) if own.upos in ("VERB", "ADJ") else None
        return self._head_of_compound(word, best) if pronoun is None else pronoun

    def _head_of_compound(self, word: int, target: int) -> int:
        """Aligners keep the English order in "credit card", "carte de crédit"."""
        own, modifiers = self.target.words[target], self.source.children(word, "compound")
        crossed = own.deprel == "nmod" and any(
            own.head in self._linked.get(modifier, ()) for modifier in modifiers
        )
        return own.head if crossed and self.target.words[own.head].upos == "NOUN" else target

    def _whole_compound(self, word: int) -> int | None:
        """German has one word for "bus driver", and the aligner may give it to "bus"."""
        modifiers = self.source.children(word, "compound") if self.language == "de" else []
        linked = (target for modifier in modifiers for target in self._linked.get(modifier, ()))
        return next((t for t in linked if self.target.words[t].upos == "NOUN"), None)

    def _may_stand_for(self, word: int, target: int) -> bool:
        own, other = self.source.words[word], self.target.words[target]
        if own.upos == "NOUN":
            return other.upos in ("NOUN", "PROPN", "ADJ")
        if own.deprel.endswith("poss"):
            return other.upos in ("DET", "PRON")
        reflexive = other.form.lower() in _REFLEXIVES and "Reflex" not in own.feats
        return other.upos in _COUNTERPARTS["PRON"] and not reflexive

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
            subjects = [t for t, other in enumerate(targets) if _is_personal_subject(other)]
            place = word * len(targets) / len(self.source.words)
            near = (t for t in subjects if abs(t - place) <= _FARTHEST_PRONOUN)
            nearby += sorted(near, key=lambda t: abs(t - place))
        free = (
            t
            for t in nearby
            if t != ROOT and t not in self._taken and not _is_polite_for_third(own, self.target, t)
        )
        return next((t for t in free if self._may_stand_for(word, t)), None)

    def _added_pronoun(self, predicate: int, target: int) -> int | None:
        """One that the English lacks: "after leaving", "nachdem er ging", "nach seiner Abreise"."""
        subjects = self.source.children(predicate, "nsubj", "nsubj:pass", "expl")
        if any(self.source.words[subject].upos == "PRON" for subject in subjects):
            return None
        words = self.target.words
        head = words[target].head if words[target].deprel.startswith(("aux", "cop")) else target
        for child in self.target.children(head):
            form = words[child].form.lower()
            is_subject = form in _HE_OR_SHE and words[child].deprel.startswith("nsubj")
            is_owner = self.language == "de" and _HIS_OR_HER.fullmatch(form)
            if (
                is_subject or (is_owner and words[head].upos == "NOUN")
            ) and child not in self._taken:
                return child
        return None

    def _subjectless_predicate(self, pronoun: int) -> int | None:
        """Where Spanish drops a subject, the predicate is what shows its gender."""
        own = self.source.words[pronoun]
        if self.language != "es" or not own.deprel.startswith("nsubj") or own.head == ROOT:
            return None
        predicate = self.of(own.head)
        if predicate is None or self.target.children(predicate, "nsubj", "nsubj:pass"):
            return None
        return predicate if self.target.words[predicate].upos in ("ADJ", "VERB") else None


def _is_polite_for_third(source: Word, target: Sentence, index: int) -> bool:
    """A German imperative has a "Sie" with no English word, and "it" is soon linked to that."""
    is_polite = target.words[index].form in ("Sie", "Ihnen") and index > 0
    return (
        is_polite
        and source.form.lower() in ENGLISH_OBJECTS
        and target.words[index - 1].form.isalpha()
    )


def _claims(source: Word, target: Word) -> bool:
    """Whether a link rules a target word out for others. A dropped "I" lands on any pronoun."""
    persons = {word.feats.get("Person") for word in (source, target)} - {None}
    return source.upos in ("NOUN", "PROPN", "PRON") and len(persons) < 2


def _is_personal_subject(word: Word) -> bool:
    return word.deprel.startswith("nsubj") and word.form.lower() in _PERSONAL_SUBJECTS

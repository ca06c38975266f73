"""Several people at once, whose members the text names: "Kim and her aunt", "we", "they"."""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from typing import NamedTuple

from docdecoder.analysis.coref.thing_cues import SENTENCES_BACK, is_link, is_plural_pronoun
from docdecoder.analysis.english.entities import Anaphor
from docdecoder.analysis.english.grammar import SUBJECTS, described_by
from docdecoder.analysis.english.phrases import Phrase, Text
from docdecoder.analysis.english.predicates import holder_of, is_active
from docdecoder.analysis.syntax import WordRef
from docdecoder.analysis.trees import Node

_WE = ("we", "us")
_WE_LASTS = 2  # sentences for which "we" goes on about "Kim and I"
_SAME_WE = 0.9
_LIKELY_THEY = 0.6

FindAnaphors = Callable[[Container[WordRef]], Sequence[Anaphor]]  # among these words


class Group(NamedTuple):
    members: Sequence[Phrase]  # none for "we both": whoever speaks and listens
    word: WordRef  # it names the group
    confidence: float = 1.0


def group_words(
    text: Text,
    turn_at: Mapping[WordRef, object],
    anaphors: FindAnaphors,
    has_gender: Callable[[Group], object],
) -> Iterator[tuple[Group, WordRef]]:
    """Each word that may show a group's gender."""
    groups = dict(_coordinations(text))
    if following := _plurals_after(text, {node for node, g in groups.items() if has_gender(g)}):
        for anaphor in anaphors(following):
            noun, chance = anaphor.antecedents[0]
            first = text.node(noun).head if text.node(noun).deprel == "conj" else text.node(noun)
            is_plural = is_plural_pronoun(text.node(anaphor.word).form)
            if is_plural and first in groups and chance >= _LIKELY_THEY:
                groups[text.node(anaphor.word)] = groups[first]._replace(confidence=chance)
    groups |= _first_persons(text, groups, turn_at)
    for sentence, nodes in enumerate(text.trees):
        for node in nodes:
            phrase = text.phrase_of(node)
            if node.upos == "PRON":
                holder = node if node.form.lower() in (*_WE, "they", "them") else None
            elif phrase:
                holder = (
                    described_by(node) if phrase.plural and phrase.animacy == "person" else None
                )
            else:
                holder = None if is_active(node) else holder_of(node)
            # What is said inside the list is said of its first member alone.
            if (
                holder in groups
                and holder is not None
                and (node is holder or node.head is not holder)
            ):
                yield groups[holder], WordRef(sentence, node.index)


def _plurals_after(text: Text, heads: Container[Node]) -> set[WordRef]:
    """The pronouns that the resolver could trace back to one of these."""
    found, reach = set(), -1
    for phrase in text:
        is_plural = is_link(phrase) and is_plural_pronoun(phrase.node.form)
        if is_plural and phrase.ref.sentence <= reach:
            found.add(phrase.ref)
        if phrase.ref in found or phrase.node in heads:
            reach = phrase.ref.sentence + SENTENCES_BACK
    return found


def _coordinations(text: Text) -> Iterator[tuple[Node, Group]]:
    for phrase in text:
        conjuncts = phrase.node.children("conj")
        members = [one for node in conjuncts if (one := text.phrase_of(node))]
        is_and = [word.lemma for node in conjuncts for word in node.children("cc")] == ["and"]
        is_whole = is_and and len(members) == len(conjuncts) and not phrase.describes
        if is_whole and all(one.animacy != "thing" for one in (phrase, *members)):
            yield phrase.node, Group([phrase, *members], phrase.ref)


def _first_persons(
    text: Text, groups: Mapping[Node, Group], turn_at: Mapping[WordRef, object]
) -> dict[Node, Group]:
    found, latest = {}, None
    for sentence, nodes in enumerate(text.trees):
        for node in nodes:
            place = WordRef(sentence, node.index)
            if node in groups and any(one.words[0] in ("i", "me") for one in groups[node].members):
                latest = groups[node]
            elif node.form.lower() in _WE and node.deprel in (*SUBJECTS, "obj"):
                if described := _plural_description(text, node, nodes):
                    latest = Group([described], place)
                is_near = latest is not None and sentence - latest.word.sentence <= _WE_LASTS
                if latest and is_near and turn_at.get(latest.word) == turn_at.get(place):
                    found[node] = latest._replace(confidence=_SAME_WE)
                elif _is_a_pair(node):
                    found[node] = Group((), place, _SAME_WE)
    return found


def _plural_description(text: Text, pronoun: Node, nodes: Sequence[Node]) -> Phrase | None:
    """In "we are sisters" and "as mothers, we"."""
    phrases = (text.phrase_of(node) for node in nodes if described_by(node) is pronoun)
    return next((one for one in phrases if one and one.plural and one.animacy == "person"), None)


def _is_a_pair(pronoun: Node) -> bool:
    near = [*pronoun.dependents, *(pronoun.head.dependents if pronoun.head else ())]
    return any(word.form.lower() in ("both", "two") for word in near)

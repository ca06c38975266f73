"""Phrases that take it for granted that the reader knows who is meant: the text's topic.

After "She joined in 1998", a bare surname that the text never introduced, or an epithet such as
"the novelist", goes on about the same person.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from docdecoder.analysis.coref.identity import Referent
from docdecoder.analysis.coref.personal import Pronoun
from docdecoder.analysis.english import lexicon
from docdecoder.analysis.english.grammar import (
    are_disjoint,
    described_by,
    is_clause,
    is_comparison,
    marker,
)
from docdecoder.analysis.english.phrases import Phrase, Text
from docdecoder.analysis.trees import bottom_up

_SENTENCES_BACK = 3
_MOST_DESCRIPTIONS = 8  # before their pronoun
_SURNAME = 0.9  # how often each kind of phrase is the topic, where there is one
_FIRST_NAME = 0.4
_EPITHET = 0.7
_LOOSE_ROLE = 0.5
_DESCRIBED_ONLY = 0.6  # that a surname names one who was only described: "the actress"


class TopicLink(NamedTuple):
    referent: Referent
    pronoun: Pronoun  # it stands for the topic
    confidence: float


def find_topic_links(
    text: Text, referents: Mapping[Phrase, Referent], pronouns: Sequence[Pronoun]
) -> Iterator[TopicLink]:
    by_sentence: dict[int, list[Pronoun]] = {}
    # "Miss Lee" shows a topic's gender as well as "she" does.
    titled = [
        Pronoun(phrase, [], 0.0, referents={referents[phrase]: 1.0})
        for phrase in text
        if phrase.kind == "name" and phrase.gender
    ]
    for pronoun in (*pronouns, *titled):
        by_sentence.setdefault(pronoun.phrase.ref.sentence, []).append(pronoun)
    meant = {pronoun.best[0] for pronoun in pronouns if pronoun.best[1] > 0.5}
    named: dict[Referent, Referent] = {}  # a nameless topic takes one name only
    for phrase in _most_prominent_first(text):
        referent = referents[phrase]
        if referent in meant or referent.gender or not (trust := _trust(phrase, referent)):
            continue
        last = phrase.ref.sentence
        near = [p for s in range(last - _SENTENCES_BACK, last + 1) for p in by_sentence.get(s, ())]
        others = {
            p.best[0]
            for p in near
            if p.phrase.ref.sentence == last and are_disjoint(p.phrase.node, phrase.node)
        }
        is_name = phrase.kind == "name"
        links = [
            TopicLink(referent, p, trust * (_nameless_share(p) if is_name else _topic_share(p)))
            for p in near
            if p.best[0] not in others and not (is_name and p.best[0] in named)
        ]
        if links and (link := _strongest(links)).confidence > 0.25:
            meant.add(referent)
            if is_name:
                named[link.pronoun.best[0]] = referent
            yield link


def _most_prominent_first(text: Text) -> Iterator[Phrase]:
    for phrases in text.phrases:
        yield from sorted(phrases, key=lambda phrase: phrase.role != "subject")


def _trust(phrase: Phrase, referent: Referent) -> float:
    """The chance that a phrase is the topic, by its own form."""
    if phrase.plural or not referent.is_person:
        return 0.0
    if phrase.kind == "name":
        # An initial does not introduce anybody, nor does "Professor"; "striker Lee" does.
        is_introduced = sum(not word.endswith(".") for word in referent.name) > 1 or any(
            not lexicon.is_title(word.form.lower()) for word in phrase.node.children("nmod:desc")
        )
        if is_introduced or (phrase.describes or phrase).role not in ("subject", "possessor"):
            return 0.0
        return _FIRST_NAME if phrase.words[0] in lexicon.word_list("given_names") else _SURNAME
    node = phrase.node
    if phrase is referent.phrases[0] and not referent.name and _lacks_holder(phrase):
        return _LOOSE_ROLE
    is_epithet = (
        phrase.words[0] in lexicon.word_list("epithets")
        and phrase.determiner in ("the", "this")
        and phrase is referent.phrases[0]
        and not phrase.describes
        and not referent.name
        and not node.children("nmod", "acl:relcl")
    )
    return _EPITHET if is_epithet else 0.0


def _lacks_holder(phrase: Phrase) -> bool:
    """A role that has to be somebody's: "a year as a cook followed", or "A cook and poet."."""
    node = phrase.node
    if phrase.kind != "noun" or phrase.determiner not in ("a", "none"):
        return False
    holder = described_by(node)
    if holder and holder.lemma not in ("this", "that"):  # "this led to a job as a cook"
        return False
    first = node.head if node.deprel == "conj" and node.head else node
    if first.head is None:
        is_verbless = not any(map(is_clause, bottom_up([first])))
        return is_verbless and lexicon.animacy(first.form.lower()) == "person"
    return marker(first) == "as" and not is_comparison(first, first.head)


def _nameless_share(pronoun: Pronoun) -> float:
    """The chance that a pronoun stands for nobody whom the text has clearly brought in."""
    return sum(
        chance
        * (
            1.0
            if _is_pronominal(referent) or not referent.is_person
            else _DESCRIBED_ONLY * (not referent.name)
        )
        for referent, chance in pronoun.referents.items()
    )


def _is_pronominal(referent: Referent) -> bool:
    """Its description may come first: "As a cook, she ..."."""
    return any(phrase.is_he_or_she for phrase in referent.phrases[:_MOST_DESCRIPTIONS])


def _topic_share(pronoun: Pronoun) -> float:
    """The chance that a pronoun's referent can be renamed. "The cook" is not then "the artist"."""
    return sum(
        chance
        for referent, chance in pronoun.referents.items()
        if _is_pronominal(referent)
        or referent.name
        or referent.phrases[0].words[0] in lexicon.word_list("epithets")
    )


def _strongest(links: Sequence[TopicLink]) -> TopicLink:
    """The first good link, less sure where a pronoun of the other gender offers one too."""
    most = max(link.confidence for link in links)
    best = next(link for link in links if link.confidence >= 0.8 * most)
    gender = best.pronoun.phrase.gender
    rival = max((k.confidence for k in links if k.pronoun.phrase.gender != gender), default=0.0)
    return best._replace(confidence=best.confidence * (1 - rival / 2))

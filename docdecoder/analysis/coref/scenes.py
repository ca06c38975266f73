"""A passage as the person network reads it: with all genders hidden, and cues from the parse.

Every he and she is masked, and every gendered noun or title is made neutral. The network learns
only which words show the same gender, so it cannot tie a profession or a name to either.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from docdecoder.analysis.coref.cues import bucket, clause_of
from docdecoder.analysis.coref.identity import Referent
from docdecoder.analysis.coref.pieces import MASK
from docdecoder.analysis.coref.windows import spell_out
from docdecoder.analysis.english import lexicon
from docdecoder.analysis.english.grammar import ancestors, are_disjoint, marker, subject_of
from docdecoder.analysis.english.phrases import AGED, Phrase, Text
from docdecoder.analysis.syntax import WordRef
from docdecoder.core.document import Span

KINDS = ("pronoun", "name", "noun")
PARTICIPANTS = lexicon.FIRST_PERSON | lexicon.SECOND_PERSON
_TIES, DESCRIBES, DISJOINT = 9, 1, 4  # how many `_tie` has, and two of them
_ROLES = ("subject", "object", "possessor", "description", "oblique")


class Scene(NamedTuple):
    """All but `text` and `ties` have one entry for each mention, in text order."""

    text: str
    spans: list[Span]
    cues: list[list[str]]
    kinds: list[int]  # in KINDS
    roles: list[int]  # in _ROLES, or one more for any other
    sentences: list[int]  # from the passage's first
    referents: list[int]  # by the rules of identity
    words: list[int]  # equal for equal head words
    genders: list[int]  # 0 for unknown; the others count from 1 in the order of their first use
    ties: list[tuple[int, int, int]]  # two mentions of one sentence, and how the grammar ties them


class Pointers(NamedTuple):
    """One mention's chances in one passage. What each lacks of a sum of 1 is that of none."""

    mention: Phrase
    gender: dict[Phrase, float]  # to a word that shows its gender
    noun: dict[Phrase, float]  # from a pronoun to its noun or name, and from a noun to its name
    earlier: dict[Phrase, float]


def mentions_in(text: Text, referents: Mapping[Phrase, Referent], sentences: range) -> list[Phrase]:
    """The phrases that may stand for one person, other than I and you."""
    phrases = (phrase for number in sentences for phrase in text.phrases[number])
    return [one for one in phrases if not one.plural and _may_be_person(one, referents[one])]


def _may_be_person(phrase: Phrase, referent: Referent) -> bool:
    if phrase.kind == "pronoun":
        return phrase.is_he_or_she
    if phrase.describes and phrase.describes.words[0] in PARTICIPANTS:
        return False  # in "I am a cook", it depends on who speaks
    # No list has all the nouns for people, so a thing counts where a person would stand out.
    is_prominent = phrase.kind == "noun" and phrase.role in ("subject", "possessor")
    return referent.is_person or phrase.animacy != "thing" or is_prominent


def make_scene(
    text: Text, referents: Mapping[Phrase, Referent], sentences: range, mentions: list[Phrase]
) -> Scene:
    phrases = (one for number in sentences for one in text.phrases[number])
    neutral = {one.evidence: _neutral_word(one, text) for one in phrases if one.evidence}
    written, spans = spell_out(text, sentences, neutral.get)

    def span(phrase: Phrase) -> Span:
        if phrase.is_he_or_she and phrase.role == "possessor":
            return Span(spans[phrase.ref].start, spans[phrase.ref].start + len(MASK))
        last = [phrase.node, *phrase.node.children("flat")][-1]
        ends = (*spans[phrase.ref], *spans[WordRef(phrase.ref.sentence, last.index)])
        return Span(min(ends), max(ends))

    return Scene(
        written,
        [span(one) for one in mentions],
        [_cues(one, referents[one], text) for one in mentions],
        [KINDS.index(one.kind) for one in mentions],
        [(*_ROLES, one.role).index(one.role) for one in mentions],
        [one.ref.sentence - sentences.start for one in mentions],
        _numbered([referents[one] for one in mentions]),
        _numbered([one.words[-1] if one.kind != "pronoun" else one for one in mentions]),
        _numbered([None, *(one.gender or referents[one].gender for one in mentions)])[1:],
        [
            (row, column, tie)
            for row, one in enumerate(mentions)
            for column, other in enumerate(mentions)
            if one.ref.sentence == other.ref.sentence and (tie := _tie(one, other))
        ],
    )


def _numbered(values: list[object]) -> list[int]:
    numbers: dict[object, int] = {}
    return [numbers.setdefault(value, len(numbers)) for value in values]


def _neutral_word(phrase: Phrase, text: Text) -> str:
    """For the word that shows a phrase's gender."""
    assert phrase.evidence
    form = text.node(phrase.evidence).form
    if phrase.kind == "name":
        return "Mx"
    if phrase.kind == "noun":
        noun = lexicon.neutral_noun(form.lower()) if phrase.evidence == phrase.ref else "adult"
        return noun.capitalize() if form[0].isupper() else noun
    if form.lower().endswith("self"):
        return "themselves"
    return f"{MASK}'s" if phrase.role == "possessor" else MASK


def _cues(phrase: Phrase, referent: Referent, text: Text) -> list[str]:
    node, kind, first = phrase.node, phrase.kind, referent.phrases[0]
    cues = [f"{kind} {phrase.role}", f"preposition {marker(node)}"]
    cues.append(f"{kind} in {clause_of(node).deprel} {phrase.role == 'subject'}")
    if kind == "pronoun":
        return [*cues, f"reflexive {phrase.words[0].endswith('self')}"]
    is_new = first.ref.sentence == phrase.ref.sentence
    cues += [
        f"{kind} {'person' if referent.is_person else phrase.animacy}",
        f"{kind} {phrase.determiner} {is_new}",
        f"{kind} marked {phrase.gender is not None} {referent.gender is not None}",
        f"{kind} mentions {bucket(min(len(referent.phrases), 6))}",
        f"{kind} named {min(len(referent.name), 2)} {is_new}",
        f"{kind} modified {bool(node.children('nmod', 'acl', 'acl:relcl', 'appos'))} {is_new}",
    ]
    if kind == "name":
        is_given = phrase.words[0] in lexicon.word_list("given_names")
        cues += [f"entity {node.entity}", f"name {min(len(phrase.words), 2)} {is_given} {is_new}"]
    elif phrase.words[0] in (AGED, *lexicon.word_list("epithets")):
        cues.append(f"epithet {phrase.determiner} {phrase.describes is None}")
    return cues


def _tie(phrase: Phrase, other: Phrase) -> int:
    """0 for none."""
    node, own = other.node, phrase.node
    if phrase is other:
        return 0
    ties = (
        phrase.describes is other,
        own.head is node and own.deprel == "nmod:poss",
        own.head is node and own.deprel == "conj",
        are_disjoint(own, node),
        node is subject_of(clause := clause_of(own)),
        node in ancestors(own),
        clause is clause_of(node),
        clause.head is not None and node is subject_of(clause_of(clause.head)),
    )
    return ties.index(True) + 1 if any(ties) else 0


_DISTANCES = (-9, -5, -3, -2, -1, 0, 1, 2, 3, 4, 6, 10)  # where each bucket begins
_PLANE_SIZES = (13 * 9, 13 * 9, 8 * 9, 3 * _TIES, 3 * _TIES, 5 * 36)
PAIR_CUES = sum(_PLANE_SIZES)


def pair_cues(scene: Scene) -> np.ndarray:
    """[mentions, mentions, planes] what holds of each pair, as numbers below PAIR_CUES."""
    kinds, roles, sentences, referents, words, genders = map(np.array, scene[3:9])
    order = np.arange(len(kinds))
    both_kinds = 3 * kinds[:, None] + kinds
    apart = sentences - sentences[:, None]
    ties = np.zeros_like(apart)
    for row, column, tie in scene.ties:
        ties[row, column] = tie
    alike = sum(
        2**bit * (one[:, None] == one) * is_known
        for bit, (one, is_known) in enumerate(((referents, 1), (words, 1), (genders, genders > 0)))
    )
    side = np.where(apart == 0, order > order[:, None], 2 + (apart > 0) + (apart < -1) * 2)
    planes = (
        np.digitize(apart, _DISTANCES) * 9 + both_kinds,
        np.digitize(order - order[:, None], _DISTANCES) * 9 + both_kinds,
        alike * 9 + both_kinds,
        kinds[:, None] * _TIES + ties,
        kinds * _TIES + ties.T,
        side * 36 + 6 * roles[:, None] + roles,
    )
    return np.stack(planes, axis=-1) + np.cumsum((0, *_PLANE_SIZES[:-1]))

"""Where the person network points from each mention of a document.

It first goes through the text with cues from the parse alone. An encoder costs far more, so it
reads only around the people whose gender that leaves in doubt. Given a translation, it reads only
where that may be wrong: the small encoder by the first pass, and the large one by the small one.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import accumulate

import numpy as np

from docdecoder.analysis.coref.claims import Claims
from docdecoder.analysis.coref.identity import Referent
from docdecoder.analysis.coref.person_network import PersonNetwork
from docdecoder.analysis.coref.pieces import Encoder
from docdecoder.analysis.coref.reader import Reader
from docdecoder.analysis.coref.scenes import Pointers, Scene, make_scene, mentions_in
from docdecoder.analysis.coref.weights import load_network
from docdecoder.analysis.english.phrases import Phrase, Text
from docdecoder.analysis.syntax import WordRef

_FILE = "models/coreference-people.safetensors"
_USUAL_WORDS = 240  # in a passage
_SHARED_WORDS = 100  # by which one passage of the first pass overlaps the one before
_IN_DOUBT = 0.03, 0.99  # chances of a gender that are worth the encoder's time
_REAL_CHANCE = 0.1  # of a mention that is pointed to, for it to be read too
_MOST_NEEDS = 3  # mentions of one person that are read for their sake
_NEGLIGIBLE = 0.002

# For each mention and each of its pointers, the mentions that it points to and their chances.
_Answer = list[list[list[tuple[int, float]]]]


def find_pointers(
    text: Text,
    referents: Mapping[Phrase, Referent],
    predicates: Iterable[tuple[Phrase, WordRef]],
    reader: Reader,
) -> list[Pointers]:
    """In text order. A mention comes once for each passage that it is in, or not at all."""

    def scenes(passages: Iterable[range]) -> tuple[list[list[Phrase]], list[Scene]]:
        found = ((one, mentions_in(text, referents, one)) for one in passages)
        kept = [(one, own) for one, own in found if any(referents[m].gender for m in own)]
        return [own for _, own in kept], [make_scene(text, referents, *one) for one in kept]

    words_before = list(accumulate((len(one.words) for one in text.sentences), initial=0))
    mentions, parsed = scenes(_overlapping_passages(words_before))
    first = list(_pointers(mentions, (_answer(person_network().chances(one)) for one in parsed)))
    needs = _needs(first, referents)
    claims = None
    if reader.screen and needs:
        claims = Claims(text, referents, predicates, first, reader.screen)
        suspects = _suspects(_joined(needs, words_before), first, referents, claims)
        needs = {one: own for one, own in needs.items() if referents[one] in suspects}
    mentions, doubtful = scenes(_joined(needs, words_before))
    answers = reader.first.answers(_FILE, _read, doubtful)
    if claims:
        found = (list(_pointers([own], [one])) for own, one in zip(mentions, answers, strict=True))
        again = claims.contradicted(list(map(claims.of_each, found)))
        better = reader.answers(_FILE, _read, [doubtful[at] for at in again])
        for at, answer in zip(again, better, strict=True):
            answers[at] = answer
    # A short passage cannot judge a mention that points out of it.
    targets = defaultdict(set)
    for one in first:
        targets[one.mention].update(_likely_targets(one))
    second = [
        one
        for own, answer in zip(mentions, answers, strict=True)
        for one in _pointers([own], [answer])
        if targets[one.mention] <= set(own) or one.mention in needs
    ]
    reread = {one.mention for one in second}
    doubted = {referents[one] for one in needs}
    kept = [p for p in first if p.mention not in reread and referents[p.mention] not in doubted]
    return sorted(kept + second, key=lambda one: one.mention.ref)


def _overlapping_passages(words_before: Sequence[int]) -> Iterator[range]:
    count, first, end = len(words_before) - 1, 0, 0
    while end < count:
        end += 1
        while end < count and words_before[end + 1] - words_before[first] <= _USUAL_WORDS:
            end += 1
        yield range(first, end)
        while first + 1 < end and words_before[end] - words_before[first + 1] >= _SHARED_WORDS:
            first += 1


def _likely_targets(pointers: Pointers) -> list[Phrase]:
    likely = [one for one, chance in pointers.noun.items() if chance >= _REAL_CHANCE]
    if (total := sum(pointers.gender.values())) >= _REAL_CHANCE:
        likely += [one for one, p in pointers.gender.items() if p >= 2 * _REAL_CHANCE * total]
        likely.append(max(pointers.gender, key=lambda one: pointers.gender[one]))
    return likely


def _needs(
    pointers: Sequence[Pointers], referents: Mapping[Phrase, Referent]
) -> dict[Phrase, range]:
    """The likeliest mentions of each person in doubt, with the sentences that could settle it."""
    pronouns = {one.mention: one for one in reversed(pointers) if one.mention.is_he_or_she}
    by_referent: dict[Referent, list[Pointers]] = defaultdict(list)
    for one in sorted(pointers, key=lambda one: -sum(one.gender.values())):
        if sum(one.gender.values()) >= _IN_DOUBT[0]:
            by_referent[referents[one.mention]].append(one)
    needs = {}
    for own in by_referent.values():
        shown = (word for one in own for word, p in one.gender.items() if p >= _REAL_CHANCE)
        genders = {referents[word].gender for word in shown}
        if sum(own[0].gender.values()) >= _IN_DOUBT[1] and len(genders) < 2:
            continue
        for one in reversed(own[:_MOST_NEEDS]):
            words = [one.mention, *_likely_targets(one)]
            rivals = [
                r for word in words if word in pronouns for r in _likely_targets(pronouns[word])
            ]
            sentences = [phrase.ref.sentence for phrase in words + rivals]
            needs[one.mention] = range(min(sentences), max(sentences) + 1)
    return needs


def _joined(needs: Mapping[Phrase, range], words_before: Sequence[int]) -> list[range]:
    """Passages that touch are read as one, unless that is too long."""
    passages: list[range] = []
    for own in sorted(needs.values(), key=lambda one: (one.start, -one.stop)):
        last = passages[-1] if passages else range(-1)
        is_short = words_before[own.stop] - words_before[last.start] <= _USUAL_WORDS
        if own.stop <= last.stop:
            continue
        if own.start <= last.stop and is_short:
            passages[-1] = range(last.start, own.stop)
        else:
            passages.append(own)
    return passages


def _suspects(
    passages: Sequence[range],
    first: Iterable[Pointers],
    referents: Mapping[Phrase, Referent],
    claims: Claims,
) -> set[Referent]:
    """The people of the passages that the translation may have wrong.

    The parse alone is too weak to tell who is who, so any gender of a passage may be anybody's.
    """
    by_sentence = defaultdict(list)
    for one in first:
        by_sentence[one.mention.ref.sentence].append(one)
    found = [[one for sentence in own for one in by_sentence[sentence]] for own in passages]
    wrong = claims.contradicted(list(map(claims.of_all, found)))
    return {referents[one.mention] for at in wrong for one in found[at]}


def _read(encoder: Encoder, scene: Scene) -> _Answer:
    return _answer(person_network().chances(scene, encoder.read_gaps(scene.text, scene.spans)))


def _answer(chances: np.ndarray) -> _Answer:
    return [
        [[(at, round(p, 4)) for at, p in enumerate(row[:-1]) if p > _NEGLIGIBLE] for row in rows]
        for rows in chances.swapaxes(0, 1).tolist()
    ]


def _pointers(mentions: Iterable[list[Phrase]], answers: Iterable[_Answer]) -> Iterator[Pointers]:
    for own, answer in zip(mentions, answers, strict=True):
        for mention, rows in zip(own, answer, strict=True):
            yield Pointers(mention, *({own[at]: chance for at, chance in row} for row in rows))


@cache
def person_network() -> PersonNetwork:
    return load_network(_FILE, PersonNetwork)

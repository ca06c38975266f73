"""The `repeats` feature: checks across segments, which QA tools for translators have."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import takewhile

import regex

from docdecoder.analysis.syntax import Word, WordRef
from docdecoder.analysis.words import plain_sentence, stem_of, table_form
from docdecoder.core.document import Span
from docdecoder.features.context import Feature, FeatureContext, Translations
from docdecoder.features.renderings import find_rendering
from docdecoder.features.repairs import Repair
from docdecoder.languages.forms import Replacement, number_of
from docdecoder.languages.registry import load_aligner, load_morphology

_SURE, _DOUBTFUL = 0.9, 0.45
_SHORTEST_LABEL, _SHORTEST_SENTENCE = 2, 5  # words; "Open" and "I see." have several meanings
_MOST_DIFFERENCES = 4  # words of either text that the other lacks
_LIKELY_PARTNER = 10.0  # affinity
_SMALL_WORD = 4  # letters; articles and pronouns rightly follow their context
_TELLING = ("NOUN", "PROPN", "VERB", "ADJ", "ADV", "ADP")  # numbers have a guard of their own
_NEGATIONS = ("no", "not", "never")


def _repeated(keyed: Iterable[tuple[Hashable, int]]) -> list[list[int]]:
    groups = defaultdict(list)
    for key, sentence in keyed:
        groups[key].append(sentence)
    return [group for group in groups.values() if len(group) > 1]


def _drafted_sentences(context: FeatureContext) -> list[int]:
    """Less the forms of a plural."""
    return [
        at
        for at, unit in enumerate(context.units)
        if unit.is_drafted and not context.document.segments[unit.segment].plural
    ]


def _wording(text: str) -> str:
    """Without the signs that a label has in one place and not in another."""
    return text.rstrip(" \xa0\u202f:.…")


def _stems(text: str) -> frozenset[str]:
    words = regex.findall(r"\p{L}+", text)
    return frozenset(stem_of(table_form(word)) for word in words if len(word) > _SMALL_WORD)


def _same_source(context: FeatureContext, translations: Translations) -> Iterator[Repair]:
    def key(at: int) -> Hashable:
        unit = context.units[at]
        texts = context.document.segments[unit.segment].text, unit.source.text
        return tuple(_wording(text).lower() for text in texts)

    for group in _repeated((key(at), at) for at in context.once(_drafted_sentences)):
        english = context.sentences[group[0]].text
        is_label = english[-1] not in ".?!" or english.endswith("...")
        is_label &= all(word.upos != "PRON" for word in context.sentences[group[0]].words)
        if len(english.split()) < (_SHORTEST_LABEL if is_label else _SHORTEST_SENTENCE):
            continue
        stems = {at: _stems(translations.text(at)) for at in group}
        counts = Counter(stems.values())
        model = max(group, key=lambda at: (context.units[at].locked, counts[stems[at]]))
        for at in (at for at in group if stems[at] != stems[model]):
            own, usual = (_wording(translations.text(one)) for one in (at, model))
            yield Repair(
                WordRef(at, 0),
                kind="same source",
                decision=english,
                ready=[(_difference(own, usual),)],
                probability=_DOUBTFUL,
                reason="The same English has another translation",
                evidence=WordRef(model, 0),
                judged="not",
            )


def _difference(old: str, new: str) -> Replacement:
    """Less the whole words that both start or end with."""
    start = _shared_words(old, new)
    end = _shared_words(old[start:][::-1], new[start:][::-1])
    return Replacement(start, len(old) - end, new[start : len(new) - end])


def _shared_words(one: str, other: str) -> int:
    """The length of those that both start with."""
    pairs = zip(one.split(" ")[:-1], other.split(" ")[:-1], strict=False)
    return sum(len(word) + 1 for word, _ in takewhile(lambda pair: pair[0] == pair[1], pairs))


def _same_translation(context: FeatureContext, translations: Translations) -> Iterator[Repair]:
    """Synonyms may share one, so a word that differs must also lack a translation."""
    sizes = Counter(unit.segment for unit in context.units)
    whole = (at for at in context.once(_drafted_sentences) if sizes[context.units[at].segment] == 1)
    for group in _repeated((translations.text(at), at) for at in whole):
        text = translations.text(group[0])
        distinct = {context.sentences[at].text: at for at in reversed(group)}.values()
        lacking = {at: _untranslated(context, at, text) for at in distinct}
        model = min(distinct, key=lambda at: (len(lacking[at]), at))
        for at in distinct:
            if own := _contrasts(context, at, model, lacking):
                yield Repair(
                    WordRef(at, context.sentences[at].words.index(own[0])),
                    kind="same translation",
                    suspect=(Span(0, len(text)),),
                    probability=_DOUBTFUL,
                    reason=f'This is also the translation of "{context.sentences[model].text}"',
                    evidence=WordRef(model, 0),
                )


def _contrasts(
    context: FeatureContext, at: int, model: int, lacking: Mapping[int, list[Word]]
) -> list[Word]:
    """A sentence's untranslated words that negate the model, or stand for one of its words."""
    own, other = ({word.lemma.lower() for word in context.sentences[n].words} for n in (at, model))
    others = (word for word in context.sentences[model].words if word.upos in _TELLING)
    is_replaced = any(one.lemma.lower() not in own and one not in lacking[model] for one in others)
    new = (word for word in lacking[at] if word.lemma.lower() not in other)
    if len(own ^ other) > _MOST_DIFFERENCES and 2 * len(own & other) > len(own):  # a paraphrase
        return []
    return [word for word in new if is_replaced or word.lemma.lower() in _NEGATIONS]


def _untranslated(context: FeatureContext, sentence: int, text: str) -> list[Word]:
    english = context.sentences[sentence].words
    words = [one for one in english if one.upos in _TELLING or one.lemma.lower() in _NEGATIONS]
    affinities = load_aligner(context.language).affinities(words, plain_sentence(text).words)
    return [one for one, row in zip(words, affinities, strict=True) if all(row < _LIKELY_PARTNER)]


def _plural_forms(context: FeatureContext, translations: Translations) -> Iterator[Repair]:
    """The forms of one string take the nouns of the last, which is for most numbers."""
    forms = (context.document.segments[unit.segment].plural for unit in context.units)
    for group in _repeated((form.message, at) for at, form in enumerate(forms) if form):
        nouns = defaultdict(list)
        for at in group:
            for index, word in enumerate(context.sentences[at].words):
                if word.upos == "NOUN" and word.deprel != "compound" and word.form.isalpha():
                    nouns[word.lemma.lower()].append(WordRef(at, index))
        for places in nouns.values():
            yield from _one_noun(context, translations, places)


def _one_noun(
    context: FeatureContext, translations: Translations, places: Sequence[WordRef]
) -> Iterator[Repair]:
    morphology, found = load_morphology(context.language), []
    for place in places:
        source, target = context.sentences[place.sentence], translations.sentence(place.sentence)
        parts = source.children(place.word, "compound")
        term = [place.word, *(at for at in parts if source.words[at].form.isalpha())]
        own = find_rendering(source, target, translations.link_probabilities(place.sentence), term)
        if own and (noun := morphology.read(target, own.head)).upos == "NOUN":
            found.append((place, own, noun.lemma))
    for place, own, lemma in found[:-1]:
        model, usual, wanted = found[-1]
        if stem_of(lemma.lower()) != stem_of(wanted.lower()) and place.sentence != model.sentence:
            edit = own.put_noun(usual.with_head(wanted), morphology, number_of(context.word(place)))
            yield Repair(
                place,
                kind="plural noun",
                ready=[edit] if edit else (),
                suspect=(own.span,),
                probability=_DOUBTFUL if context.units[place.sentence].draft else _SURE,
                reason=f'Another form of this string has "{usual.text}"',
                evidence=model,
                judged="not",
            )


def _wishes(context: FeatureContext, translations: Translations) -> Iterator[Repair]:
    for check in (_same_source, _same_translation, _plural_forms):
        yield from check(context, translations)


REPEATS = Feature("repeats", "like segments have like translations", lambda _: (), _wishes)

"""The `variants` feature: suggestions for a term that a draft renders or spells in two ways.

People vary ordinary words on purpose. The weights tell that from what translators mark as an
inconsistency; `benchmarks/consistency.py fit` learns them.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

import regex

from docdecoder.analysis.alignment.aligner import ATTESTED
from docdecoder.analysis.english.lexicon import animacy
from docdecoder.analysis.syntax import Sentence, WordRef
from docdecoder.analysis.words import without_accents
from docdecoder.features.context import Feature, FeatureContext, Translations
from docdecoder.features.renderings import Rendering, find_rendering
from docdecoder.features.repairs import Repair
from docdecoder.languages.forms import Edit, Replacement, number_of
from docdecoder.languages.inflection.wordlist import word_list
from docdecoder.languages.registry import load_aligner, load_morphology

_WEIGHTS = {
    "abbreviation": -0.22,
    "attested": 0.39,
    "bias": -6.65,
    "capitals": -0.26,
    "density": 0.84,
    "distance": -0.38,
    "left in English": 1.8,
    "likeness": 0.65,
    "link": 1.01,
    "other length": 0.18,
    "other word class": 0.75,
    "person": -1.27,
    "rare": 0.87,
    "rivals": -0.44,
    "several words": 1.89,
    "shortened": -1.52,
    "strays": 0.6,
    "usual": -0.26,
}
_LEAST, _SUREST = 0.25, 0.5  # probabilities; by default each is suggested, and none is made
_LEAST_LINK = 0.5
_CENTRAL = 0.25  # uses for each sentence, from which a term is what its text is about
_KINDS_OF_TERM = ("several words", "abbreviation", "capitals", "left in English")
_ENDING = regex.compile(r"(?<=\p{L}{3})[aemnorsx]*(?:in+e?n?)?$")
_DEFINITION = regex.compile(
    r"""\((?:the |hereinafter )*["“]?([\w -]{2,40})["”]?\)"""
    r"""|["“]([\w -]{2,40})["”] (?:shall mean|means|refers)"""
)


def _stem(word: str) -> str:
    return str(_ENDING.sub("", without_accents(word)))


class Use(NamedTuple):
    place: WordRef
    english: str
    rendering: Rendering

    @property
    def words(self) -> list[str]:
        """Without their endings, articles and prepositions."""
        return [_stem(one.form) for one in self.rendering.words if one.upos not in ("ADP", "DET")]

    @property
    def letters(self) -> str:
        return "".join(self.words).lower().replace("-", "")


class Variation(NamedTuple):
    """A term's places with one rendering, and a place with its commonest."""

    strays: list[Use]
    model: Use
    # None for what people hardly ever vary: a spelling, a party, a defined or a central term.
    signals: dict[str, float]


def _terms(context: FeatureContext) -> dict[tuple[str, ...], list[tuple[WordRef, range]]]:
    """Repeated nouns, alone and with each of the nouns and the adjective before them."""
    found = defaultdict(list)
    listed = {entry.source.lower() for entry in context.glossary}
    for place in context.places():
        sentence, word = context.sentences[place.sentence], context.word(place)
        is_drafted = context.units[place.sentence].is_drafted and not sentence.text.isupper()
        is_noun = word.upos in ("NOUN", "PROPN") and word.form[0].isalpha()
        is_noun &= not word.form.istitle() or word.form.lower() in word_list("en")  # else a name
        if is_drafted and is_noun and word.entity not in ("PERSON", "DATE", "TIME"):
            for parts in _phrases(sentence, place.word):
                *before, _ = (sentence.words[at].form.lower() for at in parts)
                if " ".join(key := (*before, word.lemma.lower())) not in listed:
                    found[key].append((place, parts))
    return {key: places for key, places in found.items() if len(places) > 1}


def _phrases(sentence: Sentence, head: int) -> Iterator[range]:
    words, first = sentence.words, head
    while (
        first
        and first <= words[first - 1].head <= head
        and (words[first - 1].deprel == "compound" or words[first - 1].form == "-")
    ):
        first -= 1
    first += words[first].form == "-"
    is_abbreviation = words[head].form[:2].isupper()
    if words[head].deprel != "compound" or is_abbreviation or first < head:
        yield range(head if is_abbreviation else first, head + 1)
        if first and words[first - 1].deprel == "amod" and words[first - 1].head == head:
            yield range(first - 1, head + 1)


def _uses(context: FeatureContext, translations: Translations) -> Iterator[list[Use]]:
    for places in context.once(_terms).values():
        uses = []
        for place, parts in places:
            source, target = (
                context.sentences[place.sentence],
                translations.sentence(place.sentence),
            )
            links = translations.link_probabilities(place.sentence)
            found = find_rendering(source, target, links, parts)
            if found and found.probability > _LEAST_LINK:
                english = source.text[source.words[parts[0]].start : source.words[parts[-1]].end]
                uses.append(Use(place, english, found))
        if uses:
            yield uses


def _spelling(use: Use) -> tuple[object, ...] | None:
    """Its capitals and hyphens. None where a sentence's start accounts for a capital."""
    before = use.rendering.sentence.text[: use.rendering.span.start].rstrip()
    if not before[-1:].isalnum() and not before.endswith((",", "'", "’")):
        return None
    words = [part for word in use.words for part in word.split("-") if part]
    return tuple(word[0].isupper() for word in words), "-" in use.rendering.text


def find_variations(context: FeatureContext, translations: Translations) -> Iterator[Variation]:
    terms = list(_uses(context, translations))
    # For each wording, the term that usually has it.
    owners = {
        wording: uses
        for uses in sorted(terms, key=len)
        for wording, count in Counter(use.letters for use in uses).most_common(1)
        if count > 1
    }
    for uses in terms:
        usual, *others = _grouped(uses, [use.letters for use in uses])
        for strays in others:
            if _is_other_party(context, strays[0], owners):
                yield Variation(strays, _nearest(strays[0], usual), {})
            elif variation := _other_wording(context, strays, usual, uses, len(others)):
                yield variation
        yield from _spellings(usual, len(context.sentences))


def _defined_terms(context: FeatureContext) -> set[str]:
    found = (one for sentence in context.sentences for one in _DEFINITION.finditer(sentence.text))
    return {(one[1] or one[2]).removesuffix("s") for one in found}


def _other_wording(
    context: FeatureContext, strays: list[Use], usual: list[Use], uses: list[Use], rivals: int
) -> Variation | None:
    strays = [one for one in strays if not _is_mislinked(one, usual[0])]
    if not strays or all(_is_mislinked(one, strays[0]) for one in usual):
        return None
    model, signals = _nearest(strays[0], usual), _signals(context, strays, usual, len(uses), rivals)
    is_defined = model.english.removesuffix("s") in context.once(_defined_terms)
    is_central = signals["several words"] and len(usual) > max(1, _CENTRAL * len(context.sentences))
    if (is_defined or is_central) and not (signals["shortened"] or signals["other word class"]):
        return Variation(strays, model, {})
    return Variation(strays, model, signals) if any(map(signals.get, _KINDS_OF_TERM)) else None


def _spellings(uses: Sequence[Use], sentences: int) -> Iterator[Variation]:
    """Of a compound or a phrase. One word's capital may have a meaning: la cour, la Cour."""
    spelt = [use for use in uses if _spelling(use)]
    if len(spelt) > 2 or len(spelt) > _CENTRAL * sentences:
        for alike in _grouped(spelt, [regex.sub(r"\P{Lu}", "", use.english) for use in spelt]):
            usual, *others = _grouped(alike, list(map(_spelling, alike)))
            for strays in others:
                if any(
                    regex.search(r"\w[- ]\w", one.rendering.text) for one in (usual[0], *strays)
                ):
                    yield Variation(strays, _nearest(strays[0], usual), {})


def _grouped(uses: Sequence[Use], keys: Sequence[object]) -> list[list[Use]]:
    """The largest group first."""
    groups = defaultdict(list)
    for use, key in zip(uses, keys, strict=True):
        groups[key].append(use)
    return sorted(groups.values(), key=len, reverse=True)


def _is_mislinked(use: Use, other: Use) -> bool:
    """Whether its sentence has the other's words after all, in any order."""
    own = {_stem(word.form).lower() for word in use.rendering.sentence.words}
    return all(word.lower() in own for word in other.words)


def _nearest(use: Use, others: Sequence[Use]) -> Use:
    return min(others, key=lambda other: abs(other.place.sentence - use.place.sentence))


def _is_other_party(context: FeatureContext, use: Use, owners: Mapping[str, list[Use]]) -> bool:
    """Whether it has the word of another kind of person, who is named in the same sentence."""
    lemma = context.word(use.place).lemma.lower()
    return animacy(lemma) != "thing" and any(
        other.place.sentence == use.place.sentence
        and context.word(other.place).lemma.lower() != lemma
        and other.rendering.span != use.rendering.span
        for other in owners.get(use.letters, ())
    )


def _is_capitalised_noun(context: FeatureContext, place: WordRef) -> bool:
    """As a contract's "the Premises" is."""
    words = context.sentences[place.sentence].words
    return words[place.word].form.istitle() and words[place.word - 1].form.lower() == "the"


def _signals(
    context: FeatureContext, strays: Sequence[Use], usual: Sequence[Use], uses: int, rivals: int
) -> dict[str, float]:
    stray, model = strays[0], _nearest(strays[0], usual)
    head, aligner = context.word(stray.place), load_aligner(context.language)
    shorter, longer = sorted((stray.letters, model.letters), key=len)
    is_copy = [one.rendering.text.lower() == one.english.lower() for one in (stray, model)]
    heads = [one.rendering.sentence.words[one.rendering.head] for one in (stray, model)]
    affinity = min(aligner.affinity(head, one) for one in heads)
    english = regex.findall(r"\w+", stray.english)
    return {
        "bias": 1,
        "several words": len(english) > 1,
        "abbreviation": all(one.text[:2].isupper() for one in (stray.rendering, model.rendering)),
        "capitals": all(_is_capitalised_noun(context, one.place) for one in (stray, model)),
        "left in English": sum(is_copy) == 1 and (len(english) > 1 or affinity > ATTESTED),
        "rare": -math.log10(aligner.frequencies([head], "source")[0] + 1e-7) - 4,
        "likeness": SequenceMatcher(None, shorter, longer).ratio(),
        "shortened": shorter != longer and shorter in longer,
        "other length": len(stray.words) != len(model.words),
        "other word class": any(one.upos not in ("NOUN", "PROPN") for one in heads),
        "link": min(max(one.rendering.probability for one in own) for own in (strays, usual)),
        "attested": math.log1p(affinity) / 4,
        "strays": math.log(len(strays)),
        "usual": math.log(len(usual)),
        "rivals": math.log(rivals),
        "distance": math.log1p(abs(stray.place.sentence - model.place.sentence)),
        "density": math.log(uses / len(context.sentences)) + 2,
        "person": animacy(head.lemma.lower()) == "person",
    }


def _edit(context: FeatureContext, stray: Use, model: Use) -> Edit | None:
    own, usual = stray.rendering, model.rendering
    if stray.letters == model.letters:
        return _respelt(own, usual)
    if own.text[:2].isupper() and usual.text[:2].isupper():
        return (Replacement(*own.span, usual.text),)
    morphology = load_morphology(context.language)
    noun = morphology.read(usual.sentence, usual.head)
    if noun.upos not in ("NOUN", "PROPN") or (usual.first < usual.last and noun.number == "Plur"):
        return None
    term = usual.text if noun.form[:2].isupper() else usual.with_head(noun.lemma)
    return own.put_noun(term, morphology, number_of(context.word(stray.place)))


def _respelt(own: Rendering, usual: Rendering) -> Edit:
    """With the capitals and hyphens of the usual spelling, and its own endings."""
    old, new = own.text, usual.text
    matcher = SequenceMatcher(None, old.lower(), new.lower(), autojunk=False)
    parts = [
        new[c:d] if tag == "equal" or not (old[a:b] + new[c:d]).strip("- ") else old[a:b]
        for tag, a, b, c, d in matcher.get_opcodes()
    ]
    return (Replacement(*own.span, "".join(parts)),) if "".join(parts) != old else ()


def probability(signals: Mapping[str, float]) -> float:
    log_odds = sum(_WEIGHTS[name] * value for name, value in signals.items())
    return min(_SUREST, 1 / (1 + math.exp(-log_odds))) if signals else _SUREST


def _wishes(context: FeatureContext, translations: Translations) -> Iterator[Repair]:
    taken = set()
    weighed = [(probability(one.signals), one) for one in find_variations(context, translations)]
    for chance, (strays, model, _) in sorted(weighed, key=lambda pair: -pair[0]):
        for stray in (one for one in strays if chance >= _LEAST and one.place not in taken):
            taken.add(stray.place)
            edit = _edit(context, stray, model)
            yield Repair(
                stray.place,
                kind="variant",
                decision=context.word(model.place).lemma.lower() + " " + model.letters,
                ready=[edit] if edit else (),
                suspect=(stray.rendering.span,),
                probability=chance,
                reason=f'"{model.english}" is "{model.rendering.text}" elsewhere',
                evidence=model.place,
                judged="not",
            )


VARIANTS = Feature("variants", "a draft's terms have one form each", lambda _: (), _wishes)

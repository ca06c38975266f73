"""The `names` feature: a name has one spelling, and is translated everywhere or nowhere."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from typing import NamedTuple

import numpy as np
import regex

from docdecoder.analysis.alignment.aligner import ATTESTED
from docdecoder.analysis.english.lexicon import animacy, is_title
from docdecoder.analysis.english.lexicon import word_list as english_list
from docdecoder.analysis.syntax import Word, WordRef
from docdecoder.analysis.words import without_accents
from docdecoder.core.document import Span
from docdecoder.core.project import Term
from docdecoder.features.context import Feature, FeatureContext, Translations
from docdecoder.features.renderings import find_rendering
from docdecoder.features.repairs import Repair
from docdecoder.languages.articles import put_name
from docdecoder.languages.forms import Replacement
from docdecoder.languages.inflection.wordlist import word_list
from docdecoder.languages.registry import load_aligner

_SURE, _DOUBTFUL = 0.9, 0.45
_PRECEDENT_USES = 3  # the fewest that the rest of a project counts as
_SIMILAR = 0.7  # difflib's ratio for two spellings of one name
_CAPITALISED = regex.compile(r"\b\p{Lu}[\p{L}\p{M}]{2,}")


class _Use(NamedTuple):
    place: WordRef
    span: Span  # of the translation
    text: str
    is_translated: bool = False  # as an ordinary word


def _kept_words(context: FeatureContext) -> Iterator[tuple[str, Term, bool]]:
    """Each word of a project's untranslated names, its name, and whether it is a name alone too.

    "Baker" of "Tom Baker" is one, but "New" of "New York" is as often an ordinary word.
    """
    people = [Term(name, name) for person in context.project.people for name in person.names]
    for term in (*people, *(term for term in context.project.terms if term.found)):
        words = term.source.split() if term.source == term.target and term.source.istitle() else []
        for word in words:
            is_before = word != words[-1] and word.lower() not in english_list("given_names")
            is_role = is_before and not term.found and animacy(word.lower()) == "person"
            if not (is_role or is_title(word.lower())):
                is_ordinary = len(words) > 1 and word.lower() in word_list("en")
                yield word, term, not (term.found and is_ordinary)


def _precedents(context: FeatureContext) -> dict[str, Term]:
    """How the rest of a project has each word of its names."""
    found = [term for term in context.project.terms if term.found]
    words = [term._replace(source=word, target=word) for word, term, _ in _kept_words(context)]
    return {one.source: one for one in (*words, *found) if _CAPITALISED.fullmatch(one.source)}


def _kept_within(context: FeatureContext) -> dict[str, set[str]]:
    """For each such word, the wordings in which it is a name."""
    wordings = defaultdict(set)
    for word, term, stands_alone in _kept_words(context):
        wordings[word].add(word if stands_alone else term.source)
    return wordings


def is_kept(context: FeatureContext, place: WordRef) -> bool:
    """Whether the document or the project shows a word to be a name that stays as it is."""
    word, text = context.word(place), context.sentences[place.sentence].text
    known = context.once(_precedents).get(word.form)
    if known and known.target == word.form and word.upos in ("PROPN", "NOUN"):
        wordings = context.once(_kept_within).get(word.form, [word.form])
        if any(one in text for one in wordings):
            return True
    return Span(word.start, word.end) in context.units[place.sentence].source.names


def _repeated_names(context: FeatureContext) -> dict[str, list[WordRef]]:
    """People and products, and other proper nouns that are no ordinary words."""
    listed = {word for entry in context.glossary for word in entry.source.split()}
    places, english = defaultdict(list), context.once(_english_forms)
    for place in context.places():
        form = context.word(place).form
        if _CAPITALISED.fullmatch(form) and not form.isupper() and form not in listed:
            is_ordinary = form.lower() in word_list("en") or form.lower() in english
            if is_kept(context, place) or not is_ordinary:
                places[form].append(place)
    return {
        name: own
        for name, own in places.items()
        if own[0].sentence != own[-1].sentence or name in context.once(_precedents)
        if any(context.word(one).upos == "PROPN" or is_kept(context, one) for one in own)
    }


def _english_forms(context: FeatureContext) -> set[str]:
    return {word.form for sentence in context.sentences for word in sentence.words}


def _spelt(context: FeatureContext, place: WordRef, text: str) -> _Use | None:
    """The name itself, or a word so like it that is no other name of the English."""
    name = context.word(place).form
    if (at := text.find(name)) >= 0:
        return _Use(place, Span(at, at + len(name)), name)
    english = context.once(_english_forms)
    words = {
        without_accents(found[0]): found
        for found in _CAPITALISED.finditer(text)
        if found[0] not in english
        and found[0].istitle()
        and abs(len(found[0]) - len(name)) <= len(name) / 3
    }
    for close in get_close_matches(without_accents(name), words, 1, _SIMILAR):
        start, word = words[close].start(), words[close][0]
        word = word if name.endswith("s") else word.removesuffix("s")  # a genitive
        if not word_list(context.language).knows(word) or _is_exonym(context, place, word):
            return _Use(place, Span(start, start + len(word)), word)
    return None


def _is_exonym(context: FeatureContext, place: WordRef, form: str) -> bool:
    """A known word is a form of the name only if it translates no other: Iran, Uran.

    Inside a longer name it follows that name's own translation: Great Britain, Gran Bretaña.
    """
    sentence = context.sentences[place.sentence]
    words = sentence.words
    is_part = words[place.word].deprel == "compound" or sentence.children(
        place.word, "compound", "amod"
    )
    if is_part and not is_kept(context, place):
        return False
    affinities = load_aligner(context.language).affinities(words, [Word(form, 0, len(form))])[:, 0]
    is_name = form.lower() not in word_list(context.language)
    return is_name and all(np.delete(affinities, place.word) < ATTESTED)


def _translated(context: FeatureContext, translations: Translations, place: WordRef) -> _Use | None:
    word = context.word(place)
    if not is_kept(context, place) or word.form.lower() not in word_list("en"):
        return None
    source, target = context.sentences[place.sentence], translations.sentence(place.sentence)
    links = translations.link_probabilities(place.sentence)
    found = find_rendering(source, target, links, [place.word])
    if found is None or found.text.isupper() or found.text in context.once(_english_forms):
        return None
    # A translator may also write "the minister" for a name, which is no translation of it.
    is_literal = load_aligner(context.language).affinity(word, target.words[found.head]) > ATTESTED
    return _Use(place, found.span, found.text, is_translated=True) if is_literal else None


def _repairs(
    context: FeatureContext, translations: Translations, name: str, uses: Sequence[_Use]
) -> Iterator[Repair]:
    counts = Counter(use.text for use in uses)
    known = context.once(_precedents).get(name)
    # That somebody is listed does not show that their name is kept, so a draft can outvote it.
    if known and (known.found or all(count == 1 for count in counts.values())):
        counts[known.target] += max(_PRECEDENT_USES, len(uses) + 1)
    typed = {use.text for use in uses if translations.is_typed(use.place)}
    usual = max(counts, key=lambda text: (text in typed, counts[text], text == name))
    model = next((use for use in uses if use.text == usual), None)
    rendered = "kept as it is" if usual == name else f'"{usual}"'
    origin = f": {known.found}" if known and known.found and not model else ""
    for use in (use for use in uses if use.text != usual):
        if _is_derived(context, use, usual) or (model and _is_derived(context, model, use.text)):
            continue
        edit = Replacement(*use.span, usual)
        if use.is_translated:
            edit = put_name(
                translations.text(use.place.sentence), use.span, usual, context.language
            )
        is_sure = usual in typed or (usual == name and _is_slip(context, use, counts[name], uses))
        yield Repair(
            use.place,
            kind="name",
            decision=name,
            ready=() if model and model.is_translated else [(edit,)],
            suspect=(use.span,),
            probability=_SURE if is_sure else _DOUBTFUL,
            reason=f'"{name}" is {rendered} elsewhere{origin}',
            evidence=model and model.place,
            judged="not",
        )


def _is_slip(context: FeatureContext, use: _Use, kept: int, uses: Sequence[_Use]) -> bool:
    """Whether a form is surely wrong, given in how many other places the name is kept."""
    # A translator who adds accents may know better than the English.
    adds_accent = context.word(use.place).form.isascii() and without_accents(use.text) != use.text
    if (adds_accent and not use.is_translated) or kept < len(uses) - 1:
        return False
    if use.is_translated:
        return True
    is_outvoted = kept > 1 or not context.units[use.place.sentence].draft
    return is_outvoted and not word_list(context.language).knows(use.text)


def _is_derived(context: FeatureContext, use: _Use, other: str) -> bool:
    """German makes adjectives and inhabitants of places: Pilsner, Europäer."""
    is_longer = (
        len(use.text) > len(other) and use.text.endswith("er") and not is_kept(context, use.place)
    )
    return is_longer and context.target.capitalizes_nouns and not use.is_translated


def _wishes(context: FeatureContext, translations: Translations) -> Iterator[Repair]:
    for name, places in context.once(_repeated_names).items():
        texts = {one: translations.text(one.sentence) for one in places}
        spelt = {
            one: _spelt(context, one, text)
            for one, text in texts.items()
            if text != context.sentences[one.sentence].text  # else it is not translated
        }
        if any(spelt.values()) or name in context.once(_precedents):
            uses = (use or _translated(context, translations, one) for one, use in spelt.items())
            once = {use.place.sentence: use for use in uses if use}
            yield from _repairs(context, translations, name, list(once.values())) if once else ()


NAMES = Feature("names", "a name has one spelling throughout", lambda _: (), _wishes)

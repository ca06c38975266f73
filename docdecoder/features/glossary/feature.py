"""The glossary's factors, and the edits that put its terms in."""

from collections.abc import Iterator, Sequence, Set
from functools import partial

import numpy as np

from docdecoder.analysis.alignment.aligner import ATTESTED
from docdecoder.analysis.syntax import Sentence, Word, WordRef
from docdecoder.core.document import GlossaryEntry
from docdecoder.features.context import Feature, FeatureContext, Translations, Wish, WordLink
from docdecoder.features.factors import SentenceFactor
from docdecoder.features.glossary.compounds import find_part, respelling
from docdecoder.features.glossary.occurrences import (
    Occurrence,
    count_uses,
    english_number,
    find_occurrences,
    word_class,
)
from docdecoder.features.renderings import Rendering, find_by_complement, find_copy, find_rendering
from docdecoder.features.repairs import Repair, lexical_signals
from docdecoder.features.term_list import term_words
from docdecoder.languages.articles import follows_article, put_description, put_name
from docdecoder.languages.base import Language
from docdecoder.languages.forms import Edit, Morphology, Replacement
from docdecoder.languages.inflection.rewrite import capitalize
from docdecoder.languages.inflection.wordlist import word_list
from docdecoder.languages.registry import can_conjugate, load_morphology

_FIRM_LINK, _SUREST = 0.5, 0.97  # probabilities
_NOUNS = ("NOUN", "PROPN")
_IN_COMPOUNDS = ("NOUN", "PROPN", "ADJ", "PUNCT")


def _missing(group: Sequence[Occurrence], language: Language, sentence: Sentence) -> int:
    return max(0, len(group) - count_uses(group[0].entry.target, sentence, language))


def _score(group: Sequence[Occurrence], language: Language, sentence: Sentence) -> float:
    return -_missing(group, language, sentence)


def _factors(context: FeatureContext) -> Iterator[SentenceFactor]:
    for group in context.once(find_occurrences):
        entry, head, _ = group[0]
        yield SentenceFactor(head, partial(_score, group, context.target), reason_for(entry))


def reason_for(entry: GlossaryEntry) -> str:
    return f'The glossary has "{entry.target}" for "{entry.source}"'


def _put_term(
    term: str, kind: str, source: Word, morphology: Morphology, target: Sentence, index: int
) -> Edit | None:
    word = target.words[index]
    if word.upos in ("VERB", "ADJ", "ADV") and source.upos in ("VERB", "ADJ"):
        is_verb = kind == "VERB" or source.upos == word.upos == "VERB"
        return morphology.replace_word(target, index, term, "VERB" if is_verb else "ADJ")
    if kind == "VERB":  # in a heading or at the start of a command, the taggers see nouns
        may_be_verb = word.upos not in _NOUNS or word.start == 0
        return morphology.replace_word(target, index, term, kind) if may_be_verb else None
    if word.upos in ("NOUN", "PROPN") and (
        edit := morphology.replace_noun(target, index, term, number=english_number(source))
    ):
        return edit
    if word.upos not in ("PROPN", "X"):
        return None
    # A name has nothing to agree with.
    return (Replacement(word.start, word.end, capitalize(term) if word.form.istitle() else term),)


def unmet_groups(context: FeatureContext, translations: Translations) -> Iterator[list[Occurrence]]:
    for group in context.once(find_occurrences):
        if _missing(group, context.target, translations.sentence(group[0].head.sentence)):
            yield group


def _linked_word(context: FeatureContext, translations: Translations, head: WordRef) -> WordRef:
    """Of an English compound that has become one word, the aligner may link the head alone."""
    word = context.word(head)
    is_inside = context.target.joins_compounds and word.deprel == "compound"
    if is_inside and translations.link(head).target is None:
        return _linked_word(context, translations, head._replace(word=word.head))
    return head


def _is_near(source: Sentence, other: int, head: int) -> bool:
    """Whether two words are close enough to have become one. Other shared links are noise."""
    first, last = sorted((other, head))
    words = source.words
    is_unbroken = all(word.upos in _IN_COMPOUNDS for word in words[first + 1 : last])
    is_tied = words[other].head == head or words[head].head == other
    return is_unbroken or (is_tied and words[other].lemma != words[head].lemma)


def _rendering(
    context: FeatureContext, translations: Translations, own: Occurrence
) -> Rendering | None:
    """All that translates a term now, if that can be told."""
    entry, place, others = own
    source, target = context.sentences[place.sentence], translations.sentence(place.sentence)
    # A word that the sentence has twice is easily linked to the wrong one of its translations.
    forms = [word.form.lower() for word in source.words]
    term = {place.word, *others}
    if others and any(forms.count(forms[at]) > 1 and len(forms[at]) > 3 for at in term):
        return None
    find = partial(find_rendering, source, target, translations.link_probabilities(place.sentence))
    found = find_copy(source, target, term) or find(term)
    # That noun must not be the translation of another word.
    if others and (other := find_by_complement(target, entry.target)):
        links = np.delete(translations.link_probabilities(place.sentence), list(term), axis=0)
        found = other if links[:, other.head].max(initial=0) < _FIRM_LINK else found
    if found and entry.target.startswith(f"{found.text} "):  # it may have a complement of its own
        found = find(term, spare=1)
    is_used = found and count_uses(entry.target, Sentence("", tuple(found.words)), context.target)
    return None if is_used else found


def _noun_edit(context: FeatureContext, own: Occurrence, found: Rendering) -> Edit | None:
    head, term = context.word(own.head), own.entry.target
    word = found.sentence.words[found.head]
    has_capital = context.target.capitalizes_nouns and word.start > 0 and word.form.istitle()
    is_noun = word.upos in (*_NOUNS, "X") or has_capital
    is_noun &= head.upos in _NOUNS or (word.form == head.form and word.form.istitle())
    if not is_noun or word_class(term, context.language) == "VERB":
        return None
    return found.put_noun(term, load_morphology(context.language), english_number(head))


def _name_edit(context: FeatureContext, own: Occurrence, found: Rendering) -> Replacement | None:
    """For a name that is to be kept, or was left in English, or a label that became no noun."""
    (entry, place, _), language, text = own, context.language, found.sentence.text
    head, source = context.word(place), context.sentences[place.sentence]
    is_bare = not source.children(place.word, "det", "nmod:poss")
    is_name = head.form[0].isupper() and (entry.source[0].isupper() or head.upos not in _NOUNS)
    if not (is_bare and is_name) or head.deprel in ("compound", "nmod:poss"):
        return None
    is_label = found.sentence.words[found.head].upos not in _NOUNS and entry.target[0].isupper()
    if entry.target == entry.source or (is_label and head.start > 0):
        return put_name(text, found.span, entry.target, language)
    if found.text != entry.source or head.upos != "PROPN":
        return None
    if follows_article(text, found.span.start, language):
        return None
    # It gets an article if the glossary gives one, or if it starts with a common noun.
    listed = next(one.target for one in context.glossary if one.source == entry.source)
    if not listed.split()[0][:2].islower():
        return put_name(text, found.span, entry.target, language)
    noun = entry.target.split()[-1 if context.target.capitalizes_nouns else 0]
    reading = load_morphology(language).read_alone(noun)
    case = found.sentence.words[found.head].feats.get("Case", "")
    return put_description(text, found.span, entry.target, reading, case, language)


def _has_copy(target: Sentence, link: WordLink, source: Sentence, term: Set[int]) -> bool:
    """Whether the term is left in English somewhere else than where its link leads."""
    copy = find_copy(source, target, term)
    return bool(copy and link.target not in range(copy.first, copy.last + 1))


def _is_in_copied_name(source: Sentence, target: Sentence, term: Set[int]) -> bool:
    """Whether the term is part of a longer label that is left in English, and would be torn."""

    def is_ordinary(word: Word) -> bool:
        return word.entity != "PERSON" and word.form.lower() in word_list("en")

    beside = (at for at in (min(term) - 1, max(term) + 1) if 0 <= at < len(source.words))
    return is_ordinary(source.words[max(term)]) and any(
        word.upos in (*_NOUNS, "ADJ") and word.form.istitle() and is_ordinary(word)
        for word in (source.words[at] for at in beside if find_copy(source, target, {*term, at}))
    )


def _repair(
    context: FeatureContext,
    translations: Translations,
    group: Sequence[Occurrence],
    own: Occurrence,
) -> Repair | None:
    (entry, head, others), word = own, _linked_word(context, translations, own.head)
    current, link = translations.sentence(head.sentence), translations.link(word)
    if link.target is not None and _has_term(entry.target, current, link.target, context):
        return None  # another of the group is the one that lacks it
    source, term = context.sentences[head.sentence], {head.word, *others}
    english = {word.word, *(at for at in link.shared if _is_near(source, at, head.word))}
    repair = partial(
        Repair, word, kind="glossary", reason=reason_for(entry), judged="not", stated=True
    )
    if _is_in_copied_name(source, current, term):
        return None
    if context.target.joins_compounds and (respelt := respelling(entry.target, current.text)):
        return repair(ready=[(respelt,)], about=frozenset(term), probability=_SUREST)
    edit, whole, part = None, None, None
    if not english <= term and link.target is not None and context.target.joins_compounds:
        chain = [(source.words[at], at in term) for at in sorted(english | term)]
        part = find_part(current.words[link.target].form, chain, context.language)
    if part:
        edit = partial(part.put, entry.target, english_number(context.word(word)))
        link = link._replace(affinity=part.affinity, is_unexpected=False)
    elif found := _rendering(context, translations, own):
        name = _name_edit(context, own, found)
        whole = (name,) if name else _noun_edit(context, own, found)
        # A word that is never seen to translate the English may belong to a paraphrase.
        links = (translations.link(head._replace(word=at)) for at in others)
        is_usual = name or not link.is_unexpected or any(one.affinity > ATTESTED for one in links)
        if whole and is_usual and found.probability > _FIRM_LINK:  # only the place is in doubt
            sure = _SUREST * (1 + found.probability) / 2
            return repair(ready=[whole], about=frozenset(term), probability=sure)
    # A word that translates more than the term would take the rest with it.
    if not part and not whole and english <= term and not _has_copy(current, link, source, term):
        kind = word_class(entry.target, context.language)
        is_verb = "VERB" in (kind, context.word(head).upos)
        if not is_verb or can_conjugate(context.language):
            edit = partial(_put_term, entry.target, kind, context.word(head))
    # The translation of a neighbour that has no link may be linked to the term by mistake.
    neighbours = (head._replace(word=at) for at in {*term_words(source, head.word)} - term)
    is_clear = all(translations.link(one).affinity > ATTESTED for one in neighbours)
    return repair(
        edit,
        ready=[whole] if whole else (),
        covers=tuple(term) if english <= term and is_clear else (),
        about=frozenset(english | term),
        is_met=partial(_is_met, group, context.target),
        signals=_signals(context, own, link),
    )


def _signals(context: FeatureContext, own: Occurrence, link: WordLink) -> dict[str, float]:
    signals, upos = {"words": len(own.others), **lexical_signals(link)}, context.word(own.head).upos
    if not all(map(load_morphology(context.language).knows, own.entry.target.split())):
        signals["unknown word"] = 0  # the user vouches for it
    if upos in ("VERB", "ADJ"):  # these are of use where a noun changes
        signals |= {"stray": 0, "bystander": 0, "places": 0}
    if upos == "VERB" and context.target.puts_verbs_last and link.probability < _FIRM_LINK:
        signals |= {"aligned": 0, "unexpected": 0}  # too far for the aligner; the parse found it
    return signals


def _wishes(context: FeatureContext, translations: Translations) -> Iterator[Wish]:
    for group in unmet_groups(context, translations):
        yield from filter(None, (_repair(context, translations, group, one) for one in group))


def _has_term(term: str, sentence: Sentence, index: int, context: FeatureContext) -> bool:
    return bool(count_uses(term, Sentence("", sentence.words[index : index + 1]), context.target))


def _is_met(group: Sequence[Occurrence], language: Language, _: object, sentence: Sentence) -> bool:
    return not _missing(group, language, sentence)


def _warnings(context: FeatureContext, translations: Translations) -> Iterator[str]:
    for (entry, head, _), *_ in unmet_groups(context, translations):
        origin = f"glossary line {entry.line}" if entry.line else "in the project"
        yield (
            f'sentence {head.sentence + 1}: could not use "{entry.target}" for "{entry.source}"'
            f" ({origin})"
        )


GLOSSARY = Feature("glossary", "the terms of --glossary are used", _factors, _wishes, _warnings)

"""The `precedents` feature: a term keeps the translation that the project found in other texts.

The edits are the glossary's, but a precedent is evidence and no order.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from docdecoder.core.project import Project
from docdecoder.features.context import Feature, FeatureContext, Translations
from docdecoder.features.glossary.feature import GLOSSARY, unmet_groups
from docdecoder.features.glossary.occurrences import find_occurrences
from docdecoder.features.repairs import Repair
from docdecoder.features.term_list import term_at, translation_of

_VOTES = 3  # a precedent's, against 1 for each other use of one wording in this document
_SURE, _DOUBTFUL = 0.92, 0.5  # with a firm link to the words that would be replaced, and without


def as_glossary(context: FeatureContext) -> FeatureContext:
    """A name that stays as it is belongs to the `names` feature."""
    found = (one for one in context.project.terms if one.found and one.source != one.target)
    return replace(context, project=Project(terms=tuple(one._replace(found="") for one in found)))


def _wishes(context: FeatureContext, translations: Translations) -> Iterator[Repair]:
    own, terms = context.once(as_glossary), {one.source: one for one in context.project.terms}
    stated = {one.head for group in context.once(find_occurrences) for one in group}
    strays = {}
    for entry, head, _ in (one for group in unmet_groups(own, translations) for one in group):
        source, parts = term_at(context, head) or ("", [])
        # Inside a longer compound it is another term.
        is_same = source.lower() == entry.source.lower()
        # And "the Government" is no precedent for a plain noun, which people vary on purpose.
        is_plain = source.islower() and " " not in source and not entry.source.islower()
        if head not in stated and is_same and not is_plain:
            strays[head] = terms[entry.source], translation_of(context, translations, head, parts)
    counts = Counter(strays.values())
    for repair in GLOSSARY.wishes(own, translations):
        if isinstance(repair, Repair) and repair.word in strays:
            term, wording = strays[repair.word]
            if wording.lower() in term.target.lower():
                continue  # it cannot be told, or is a term shortened for a reader who knows it
            if " " in term.target and not repair.ready:
                continue  # the edit would replace only one word of what stands there
            share = _VOTES / (_VOTES + counts[term, wording] - 1)
            yield replace(
                repair,
                probability=share * (_SURE if repair.probability else _DOUBTFUL),
                reason=f'"{term.source}" is "{term.target}" elsewhere: {term.found}',
                decision=term.source,
                stated=False,
            )


PRECEDENTS = Feature(
    "precedents", "terms keep the translations that --project found", lambda _: (), _wishes
)

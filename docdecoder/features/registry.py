"""Every feature by name: the built-in ones and those that other packages register."""

from importlib.metadata import entry_points
from pkgutil import resolve_name

from docdecoder.core.errors import UsageError
from docdecoder.features.context import Feature
from docdecoder.features.plugins import Plugin

ENTRY_POINT_GROUP = "docdecoder.features"

SENTENCE_FEATURES = {
    "seed": "the seed's own score, and the cost of doubting it",
    "context": "what a change gains once the NMT model also reads the sentence before",
    "lm": "the n-gram model that --lm names; it reranks every sentence's hypotheses",
    "fluency": "the shipped n-gram model; it helps to weigh edits and to rerank hypotheses",
    "word-penalty": "minus the number of target words",
    "phrase-penalty": "the number of places where a sentence differs from the seed",
    "distortion": "minus the jumps between source words, taken in the translation's order",
}

# In the order in which they expand a sentence: nouns settle before the pronouns that follow them.
_BUILT_IN = {
    "glossary": "docdecoder.features.glossary.feature:GLOSSARY",
    "precedents": "docdecoder.features.precedents:PRECEDENTS",
    "terms": "docdecoder.features.terms:TERMS",
    "address": "docdecoder.features.address.feature:ADDRESS",
    "gender": "docdecoder.features.gender:GENDER",
    "gender-rerank": "docdecoder.features.gender:GENDER_RERANK",
    "agreement": "docdecoder.features.agreement:AGREEMENT",
    "pronoun": "docdecoder.features.pronoun.feature:PRONOUN",
    "names": "docdecoder.features.consistency.names:NAMES",
    "variants": "docdecoder.features.consistency.variants:VARIANTS",
    "repeats": "docdecoder.features.consistency.repeats:REPEATS",
    "quotes": "docdecoder.features.consistency.quotes:QUOTES",
}
# They change a word with all that agrees with it, which another phrase option would not do.
REINFLECTING_FEATURES = ("terms", "gender", "agreement")
# They read all the strings of a catalogue as one document.
CONSISTENCY_FEATURES = ("names", "variants", "repeats", "quotes")


def document_feature_names() -> list[str]:
    registered = sorted(entry_points(group=ENTRY_POINT_GROUP).names)
    return [*_BUILT_IN, *(n for n in registered if n not in _BUILT_IN | SENTENCE_FEATURES)]


def feature_names() -> list[str]:
    return [*SENTENCE_FEATURES, *document_feature_names()]


def load_feature(name: str) -> Feature:
    if name in _BUILT_IN:
        built_in: Feature = resolve_name(_BUILT_IN[name])
        return built_in
    entry = entry_points(group=ENTRY_POINT_GROUP)[name]
    try:
        feature = entry.load()
    except Exception as error:  # another package's code
        raise UsageError(f"the feature '{name}' ({entry.value}) fails to load: {error}") from error
    if not isinstance(feature, Feature) or feature.name != name:
        raise UsageError(f"{entry.value} is not a docdecoder.Feature named '{name}'")
    return Plugin(feature, entry.value).guarded()

"""What differs by language in cutting and parsing text, and the settings for English."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from docdecoder.analysis.parsers.clearnlp import convert_english
from docdecoder.analysis.trees import Node


@dataclass(frozen=True)
class ParserSettings:
    """What cutting and parsing one language's text takes. Lists are words between spaces."""

    language: str
    spacy_pipeline: str = ""
    is_slow_to_import: bool = False  # spaCy's package for the language
    convert: Callable[[Sequence[Node]], None] | None = None  # spaCy's trees, to UD
    abbreviations: str = ""  # those that Moses's list lacks
    never_final: str = ""  # abbreviations that end no sentence
    openers: str = ""  # after an abbreviation, only these show that a new sentence has begun
    dots_ordinals: bool = False  # "3." for "3rd"
    enclitics: str = ""  # a pattern for the end of a word that is a word of its own


ENGLISH = ParserSettings(
    "en",
    spacy_pipeline="en_core_web_md",
    convert=convert_english,
    abbreviations="approx ca cf Ch Co Corp Dept Eq esp etc Fig Figs Fr ft Inc incl Jr Ltd Mt Mx "
    "Ave Blvd Rd Sec Sept Vol vol al Pres",
    openers="The This That These Those There It He She They We You His Her Its Their Our My But "
    "And However In On At If When What Why How After Then So Please",
)

"""What a language's entry holds. The defaults serve a language that has no entry."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from docdecoder.analysis.alignment.objects import ObjectPronouns
from docdecoder.analysis.parsers.settings import ParserSettings
from docdecoder.languages.address.wording import FindUses
from docdecoder.languages.forms import Morphology
from docdecoder.languages.inflection.conjugation import Conjugations
from docdecoder.languages.inflection.neutral import NeutralStyle
from docdecoder.languages.inflection.rules import UserForms
from docdecoder.languages.pronouns import PronounClasses, Pronouns
from docdecoder.languages.scoring import AptSettings, PhraseCues
from docdecoder.languages.typography import Typography


@dataclass(frozen=True, kw_only=True, eq=False)
class Language:
    code: str  # ISO 639-1
    long_code: str = ""  # ISO 639-3
    name: str = ""  # in English
    nmt_models: tuple[str, ...] = ()  # the default is the first that can be had

    drops_subjects: bool = False
    joins_compounds: bool = False  # into one word, with its head last
    puts_verbs_last: bool = False  # in some clauses, which is too far for the aligner
    capitalizes_nouns: bool = False
    typography: Typography = field(default_factory=Typography)
    hides_pronouns_in_tables: bool = False  # behind Hardmeier's placeholders

    parsing: ParserSettings
    morphology: Callable[["Language", UserForms], Morphology] | None = None
    conjugations: type[Conjugations] | None = None  # for a language whose verbs need tables
    address: Callable[["Language"], FindUses] | None = None  # without it, no register is changed
    neutral_styles: Mapping[str, NeutralStyle] = field(default_factory=dict)  # the usual first
    pronouns: Pronouns = field(default_factory=Pronouns)
    object_pronouns: ObjectPronouns | None = None
    pronoun_classes: PronounClasses | None = None  # without them there is no pronoun network
    letters: str = ""  # beyond ASCII; capitals and rare ones, which vocabularies lack, lead
    role_markers: tuple[str, ...] = ()  # the "as" of "works as a cook"
    articles: str = "(?!)"  # a pattern for those that a glossary may give with a noun
    term_endings: str = ""  # a pattern for what inflection adds to a word
    infinitive_endings: tuple[str, ...] = ()
    # Patterns, without accents, for words that stand for a number, "noon", "o'clock", a "scale"
    # such as thousands, and the "one" that "one hundred" may do without.
    number_words: Mapping[str, str] = field(default_factory=dict)

    apt: AptSettings = field(default_factory=AptSettings)
    phrase_cues: PhraseCues | None = None  # without them WinoMT cannot be scored

"""The shape of what an entry says of its language's pronouns. Words are in lower case."""

from collections.abc import Mapping
from dataclasses import dataclass

from docdecoder.analysis.words import table_form
from docdecoder.languages.forms import Gender

OTHER = "OTHER"


@dataclass(frozen=True, kw_only=True)
class Pronouns:
    genders: tuple[Gender, ...] = ("Masc", "Fem")
    default_gender: Gender = "Masc"  # of one that stands for no noun
    he_or_she: tuple[str, ...] = ()
    other_subjects: tuple[str, ...] = ()  # of the third person
    object_clitics: tuple[str, ...] = ()
    reflexives: tuple[str, ...] = ()
    polite: tuple[str, ...] = ()  # "you", spelt like a third person but for its capital
    impersonal: tuple[str, ...] = ()  # small words that never stand for a person
    relative_endings: tuple[str, ...] = ()
    for_clauses: tuple[str, ...] = ()  # they show that the writer saw no noun behind them
    demonstrative_stems: tuple[str, ...] = ()  # they point at another noun than "it" would
    stray_links: tuple[str, ...] = ()  # linked to "he" or "she", they tell nothing of the person
    possessives: str = ""  # a pattern for those that show their owner's gender
    plural_possessives: tuple[str, ...] = ()  # the stems of those that may mean "their" too


@dataclass(frozen=True, kw_only=True)
class PronounClasses:
    """The translations of it, they and them that the pronoun network chooses among."""

    spellings: Mapping[str, tuple[str, ...]]  # by class
    personal: Mapping[Gender, tuple[str, str]]  # singular and plural
    gendered: Mapping[str, Gender]
    gendered_objects: Mapping[str, Gender]  # words that are no pronouns elsewhere
    often_impersonal: tuple[str, ...]
    other_words: tuple[str, ...]  # what OTHER commonly is, besides no word at all

    @property
    def names(self) -> tuple[str, ...]:
        return *self.spellings, OTHER

    @property
    def genders(self) -> tuple[Gender, ...]:
        return tuple(self.personal)

    def class_of(self, form: str) -> str:
        key = table_form(form)
        return next((name for name, forms in self.spellings.items() if key in forms), OTHER)

    def shows_gender(self, plural: bool) -> bool:
        return len({forms[plural] for forms in self.personal.values()}) > 1

    def gender_of(self, form: str, *, is_object: bool = False) -> Gender | None:
        key = table_form(form)
        return (self.gendered_objects.get(key) if is_object else None) or self.gendered.get(key)

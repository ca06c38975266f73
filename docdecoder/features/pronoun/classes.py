"""The pronouns that are predicted, and the classes and genders of their translations."""

from docdecoder.analysis.words import table_form
from docdecoder.core.errors import UsageError
from docdecoder.languages.forms import Gender

SOURCE_PRONOUNS = ("it", "they", "them")
OTHER = "OTHER"

# French as in DiscoMT 2015, German as in WMT 2016. Each class with its spellings.
_SPELLINGS: dict[str, dict[str, tuple[str, ...]]] = {
    "fr": {
        "ce": ("ce", "c'"),
        "cela": ("cela",),
        "elle": ("elle",),
        "elles": ("elles",),
        "il": ("il",),
        "ils": ("ils",),
        "on": ("on",),
        "ça": ("ça", "ca", "ç'"),
    },
    "de": {"er": ("er",), "sie": ("sie",), "es": ("es",), "man": ("man",)},
}
_CLASS_OF = {
    language: {form: name for name, forms in classes.items() for form in forms}
    for language, classes in _SPELLINGS.items()
}
CLASSES = {language: (*classes, OTHER) for language, classes in _SPELLINGS.items()}

GENDERS: dict[str, tuple[Gender, ...]] = {"fr": ("Masc", "Fem"), "de": ("Masc", "Fem", "Neut")}
# What a pronoun takes when it stands for no noun: "il pleut", "es regnet".
IMPERSONAL_GENDER: dict[str, Gender] = {"fr": "Masc", "de": "Neut"}

_PERSONAL_PRONOUNS: dict[str, dict[Gender, tuple[str, str]]] = {  # singular, plural
    "fr": {"Masc": ("il", "ils"), "Fem": ("elle", "elles")},
    "de": {"Masc": ("er", "sie"), "Fem": ("sie", "sie"), "Neut": ("es", "sie")},
}
_GENDERED_FORMS: dict[str, dict[str, Gender]] = {
    "fr": {
        **dict.fromkeys(("il", "ils", "eux", "celui-ci", "ceux-ci"), "Masc"),
        **dict.fromkeys(("elle", "elles", "celle-ci", "celles-ci"), "Fem"),
    },
    "de": {"er": "Masc", "ihn": "Masc", "sie": "Fem", "es": "Neut"},
}
_GENDERED_OBJECTS: dict[str, dict[str, Gender]] = {
    "fr": {"le": "Masc", "la": "Fem"},
    "de": {"ihr": "Fem"},
}


def check_language(language: str) -> None:
    if language not in CLASSES:
        raise UsageError(f"the pronoun network serves {' and '.join(CLASSES)}, not '{language}'")


def class_of(form: str, language: str) -> str:
    return _CLASS_OF[language].get(table_form(form), OTHER)


def spellings_of(name: str, language: str) -> tuple[str, ...]:
    return _SPELLINGS[language].get(name, ())


def personal_pronoun(language: str, gender: Gender, plural: bool) -> str:
    return _PERSONAL_PRONOUNS[language][gender][plural]


def shows_gender(language: str, plural: bool) -> bool:
    """Whether pronouns of a number differ by gender. German plurals do not."""
    return len({forms[plural] for forms in _PERSONAL_PRONOUNS[language].values()}) > 1


def gender_of(form: str, language: str, *, is_object: bool = False) -> Gender | None:
    """The gender that a translation of it, they or them shows. "ce", "ça" and "das" show none."""
    key = table_form(form)
    if is_object and key in _GENDERED_OBJECTS[language]:
        return _GENDERED_OBJECTS[language][key]
    return _GENDERED_FORMS[language].get(key)

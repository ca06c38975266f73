"""An example plug-in feature: "you" takes the polite form wherever a hypothesis offers it."""

from collections.abc import Iterator
from typing import Any

from docdecoder import Feature, Wish, WordFactor

FAMILIAR = {"tu", "te", "t'", "toi", "du", "dich", "dir", "tú", "ti"}


def politeness(reading: Any) -> float:
    """`reading` is the word's translation, or None if it has none."""
    return -1.0 if reading and reading.form.lower() in FAMILIAR else 0.0


def factors(context: Any) -> Iterator[WordFactor]:
    for place in context.places():
        if context.word(place).lemma.lower() == "you":
            yield WordFactor(place, politeness, reason="{word} is the polite form")


def wishes(context: Any, translations: Any) -> Iterator[Wish]:
    """Only sentences with a wish are searched."""
    for factor in factors(context):
        if politeness(translations.current(factor.word)) < 0:
            yield Wish(factor.word)


FORMAL = Feature("formal", '"you" takes the polite form', factors, wishes)

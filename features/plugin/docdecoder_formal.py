"""An example plug-in feature: "you" takes the polite form."""

from collections.abc import Iterator

from docdecoder import (
    DocumentView,
    Feature,
    Inflector,
    ReadingView,
    SentenceView,
    TranslationView,
    Wish,
    WordFactor,
)

FAMILIAR = {"tu", "te", "t'", "toi", "du", "dich", "dir", "tú", "ti"}
POLITE = {"toi": "vous", "ti": "usted"}  # after a preposition, no verb has to follow suit


def politeness(reading: ReadingView | None) -> float:
    """`reading` is the word's translation, or None if it has none."""
    return -1.0 if reading and reading.form.lower() in FAMILIAR else 0.0


def factors(document: DocumentView) -> Iterator[WordFactor]:
    for place in document.places():
        if document.word(place).lemma.lower() == "you":
            yield WordFactor(place, politeness, reason="{word} is the polite form")


def make_polite(_: Inflector, sentence: SentenceView, index: int) -> list[tuple[int, int, str]]:
    word = sentence.words[index]
    return [(word.start, word.end, POLITE[word.form])]


def wishes(document: DocumentView, translation: TranslationView) -> Iterator[Wish]:
    """Only sentences with a wish are searched."""
    for factor in factors(document):
        reading = translation.current(factor.word)
        if reading and reading.form in POLITE:
            yield Wish(factor.word, make_polite, probability=0.9, reason=factor.reason)
        elif politeness(reading) < 0:
            yield Wish(factor.word)  # without an edit, the seed's other hypotheses are tried


FORMAL = Feature("formal", '"you" takes the polite form', factors, wishes)

import pytest

from docdecoder.languages.registry import load_analyzer


@pytest.fixture(scope="session")
def parse_marked():
    """Parse a sentence in which "*" stands before one word; give it with that word's index."""

    def parse(language, marked):
        offset = marked.index("*")
        (sentence,) = load_analyzer(language).parse([marked.replace("*", "", 1)])
        return sentence, next(i for i, word in enumerate(sentence.words) if word.end > offset)

    return parse

"""English as models saw it in training: with ASCII punctuation, and not in capitals."""

import regex

from docdecoder.languages.inflection.wordlist import word_list
from docdecoder.seeds.source import Source

SIGN_FOLDS = {
    **dict.fromkeys("’‘ʼ‚", "'"),
    **dict.fromkeys("“”„", '"'),
    **dict.fromkeys("‐‑−", "-"),
    **dict.fromkeys("\u00a0\u202f\u2009", " "),
    **dict.fromkeys("\u00ad\u200b\u2060\ufeff", ""),  # the soft hyphen, and marks of no width
}
_FOLDS = str.maketrans(SIGN_FOLDS)
_CAPITALS = regex.compile(r"(?<![\w'])\p{Lu}+(?:'\p{Lu}+)?(?!\w)")
_FEWEST_SHOUTED_LETTERS = 4  # fewer are an abbreviation
_SENTENCE_START = regex.compile(r"(?:^|[.!?] )\W*$")


def fold_signs(text: str) -> str:
    return text.translate(_FOLDS)


def is_shouted(source: Source) -> bool:
    text = source.text
    for start, end in reversed(source.verbatim):
        text = text[:start] + text[end:]
    return text.isupper() and sum(map(str.isalpha, text)) >= _FEWEST_SHOUTED_LETTERS


def truecase(text: str, *, whole: bool) -> str:
    """Write words in capitals as usual. If the text is not `whole` so, they may be acronyms."""

    def recase(found: regex.Match[str]) -> str:
        word: str = found[0]
        is_known = word.lower().partition("'")[0] in word_list("en")
        if not whole and (len(word) < 3 or not is_known):
            return word
        is_first = _SENTENCE_START.search(text, 0, found.start())
        is_name = word.partition("'")[0] == "I" or (not is_known and len(word) > 3)
        return word.capitalize() if is_first or is_name else word.lower()

    return str(_CAPITALS.sub(recase, text))

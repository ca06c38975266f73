"""Telling English from our target languages, by the share of words that each dictionary knows."""

import html
import re

from docdecoder.languages.inflection.wordlist import word_list
from docdecoder.languages.registry import LANGUAGES
from docdecoder.server.errors import Refusal

UNDETERMINED = "und"  # ISO 639's code

_UNDECLARED = ("", "auto")
_SAMPLE_WORDS = 200
_FEWEST_WORDS_TO_TELL = 6
_CLEAR_LEAD, _HARDLY_ANY = 0.4, 0.3  # shares of the words


def detect(text: str) -> list[tuple[str, float]]:
    """The likeliest first. On a tie that is English."""
    words = _words(text)
    shares = {code: _known_share(words, code) for code in ("en", *LANGUAGES)}
    return sorted(shares.items(), key=lambda pair: -pair[1])


def source_language(declared: str, text: str) -> str:
    """If the client declares none, a text counts as English unless it is plainly not."""
    if base_language(declared) not in _UNDECLARED:
        require_english(declared)
        return "en"
    words = _words(text)
    if len(words) < _FEWEST_WORDS_TO_TELL:
        return "en"
    shares = detect(text)
    if shares[0][1] - dict(shares)["en"] > _CLEAR_LEAD:
        return shares[0][0]
    common = [word for word in words if word.islower()]  # a name is in no dictionary
    is_foreign = len(common) >= _FEWEST_WORDS_TO_TELL and _known_share(common, "en") < _HARDLY_ANY
    return UNDETERMINED if is_foreign else "en"


def require_english(code: str) -> None:
    if code == UNDETERMINED:
        raise Refusal("the text is in another language; only English is supported as a source")
    if base_language(code) not in (*_UNDECLARED, "en"):
        raise Refusal(f"'{code[:20]}' is not supported as a source; only English is")


def base_language(code: str) -> str:
    """Clients send either case, and regions."""
    return re.split("[-_]", code.lower())[0]


def _known_share(words: list[str], language: str) -> float:
    return sum(map(word_list(language).knows, words)) / max(len(words), 1)


def _words(text: str) -> list[str]:
    shown = html.unescape(re.sub("<[^<>]*>", " ", text[:20_000]))
    return re.findall(r"[^\W\d_]{2,}", shown)[:_SAMPLE_WORDS]

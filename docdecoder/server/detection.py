"""Telling English from our target languages, by the share of words that each dictionary knows."""

import re

from docdecoder.languages.inflection.wordlist import word_list
from docdecoder.languages.registry import LANGUAGES
from docdecoder.server.errors import Refusal

_SAMPLE_WORDS = 200
_FEWEST_WORDS_TO_REFUSE = 6
_CLEAR_LEAD = 0.4


def detect(text: str) -> list[tuple[str, float]]:
    """The likeliest first. On a tie that is English."""
    words = _words(text)
    shares = {
        code: sum(map(word_list(code).knows, words)) / max(len(words), 1)
        for code in ("en", *LANGUAGES)
    }
    return sorted(shares.items(), key=lambda pair: -pair[1])


def require_english(declared: str, text: str) -> None:
    """A client that declares no language leaves it to us."""
    if declared.lower() in ("", "auto") and len(_words(text)) >= _FEWEST_WORDS_TO_REFUSE:
        found = detect(text)
        declared = found[0][0] if found[0][1] - dict(found)["en"] > _CLEAR_LEAD else "en"
    if re.split("[-_]", declared.lower())[0] not in ("", "auto", "en"):
        raise Refusal(f"'{declared[:20]}' is not supported as a source; only English is")


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]{2,}", re.sub("<[^<>]*>", " ", text[:20_000]))[:_SAMPLE_WORDS]

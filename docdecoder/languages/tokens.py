"""Tokens as a phrase-based system sees them, the same in training and in decoding.

In memory a token is plain text. In a table or an ARPA file it is escaped as Moses escapes it.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import regex

from docdecoder.core.document import Span
from docdecoder.languages.registry import language_of

if TYPE_CHECKING:
    from sacremoses import MosesDetokenizer, MosesTokenizer

UNKNOWN_CLASS = "UNK"  # the class of a word that the class file lacks

_ESCAPES = {
    "&": "&amp;",
    "|": "&#124;",
    "<": "&lt;",
    ">": "&gt;",
    "'": "&apos;",
    '"': "&quot;",
    "[": "&#91;",
    "]": "&#93;",
}
_ESCAPE_TABLE = str.maketrans(_ESCAPES)
_UNESCAPES = {escaped: plain for plain, escaped in _ESCAPES.items()} | {
    "&bar;": "|",  # these three come from Moses before 2012
    "&bra;": "[",
    "&ket;": "]",
}
_ESCAPED = regex.compile("|".join(_UNESCAPES))

# One character for one, so that offsets hold.
_PLAIN = (
    dict.fromkeys("’‘", "'")
    | dict.fromkeys("“”„", '"')
    | dict.fromkeys([*map(chr, range(32)), "\u200b", "\ufeff"], " ")
)
_TYPOGRAPHIC = re.compile(f"[{''.join(_PLAIN)}]")
_INSIDE_WORD = regex.compile(r"(?<=\p{L})[\p{M}\u00ad]+")  # sacremoses would cut the word there
_GRAPHEME = regex.compile(r"\X")
_JOINER = regex.compile(r"[\p{M}\u200d\p{Emoji_Modifier}\p{Regional_Indicator}]")


class Token(NamedTuple):
    text: str
    span: Span
    protected: bool = False


def escape(text: str) -> str:
    """Escape a token, or a line of them, for a table or an ARPA file."""
    return text.translate(_ESCAPE_TABLE)


def unescape(text: str) -> str:
    return _ESCAPED.sub(lambda found: _UNESCAPES[found[0]], text) if "&" in text else text


def tokenize(text: str, language: str) -> list[str]:
    """Moses's tokens with case kept. Curly quotes and apostrophes become straight ones."""
    if not text.isascii() and (_JOINER.search(text) or "\u00ad" in text):
        return [token.text for token in tokenize_with_offsets(text, language)]
    return _moses_tokens(_plain_typography(text), language)


def tokenize_with_offsets(text: str, language: str, protected: Sequence[Span] = ()) -> list[Token]:
    """`tokenize`, with each token's place. A protected span is one token, exactly as written."""
    plain = _plain_typography(text)
    masked = _INSIDE_WORD.sub(lambda marks: "x" * len(marks[0]), plain)
    for start, end in protected:
        masked = masked[:start] + "X" * (end - start) + masked[end:]
    spans = _whole_graphemes(_locate(_moses_tokens(masked, language), masked), masked)

    verbatim = set(protected)
    edges = sorted({edge for span in protected for edge in span})
    tokens = []
    for start, end in spans:
        cuts = [start, *(edge for edge in edges if start < edge < end), end]
        for span in map(Span._make, pairwise(cuts)):
            if span in verbatim:
                tokens.append(Token(text[span.start : span.end], span, protected=True))
            elif word := plain[span.start : span.end].replace("\u00ad", ""):
                tokens.append(Token(unicodedata.normalize("NFC", word), span))
    return tokens


def detokenize(tokens: Sequence[str], language: str) -> tuple[str, list[Span]]:
    """Running text, and each token's place in it. No token is altered but Moses's `@-@`."""
    # Only the spacing comes from sacremoses, which would also split and strip odd tokens.
    stand_ins = [token if token.split() == [token] else "X" for token in tokens]
    spaced = _detokenizer(language).detokenize(stand_ins, unescape=False)
    is_spaced = language_of(language).typography.spaces_punctuation
    text, spans, position = "", [], 0
    for index, (token, stand_in) in enumerate(zip(tokens, stand_ins, strict=True)):
        if spaced.startswith(" ", position):
            position += 1
            inside_guillemet = tokens[index - 1] == "«" or token == "»"
            if is_spaced or not inside_guillemet:
                text += " "
        if not spaced.startswith(stand_in, position):  # an @-@ that has become a hyphen
            token = stand_in = "-"
        position += len(stand_in)
        spans.append(Span(len(text), len(text) + len(token)))
        text += token
    return text, spans


def bilingual_tokens(
    source: Sequence[str], target: Sequence[str], links: Iterable[tuple[int, int]]
) -> list[str]:
    """Each target word with the source words linked to it (Niehues et al., 2011).

    The words are escaped ones, with real pronouns; links are (source, target). "la maison" for
    "the house" gives `la|the maison|house`, and a word without a link `la|`.
    """
    linked: list[list[str]] = [[] for _ in target]
    for source_position, target_position in sorted(links):
        linked[target_position].append(source[source_position])
    return list(map(bilingual_token, target, linked))


def bilingual_token(target_word: str, source_words: Sequence[str]) -> str:
    return f"{target_word}|{'|'.join(source_words)}"


def _plain_typography(text: str) -> str:
    return _TYPOGRAPHIC.sub(lambda found: _PLAIN[found[0]], text)


def _moses_tokens(text: str, language: str) -> list[str]:
    """What sacremoses gives, many times faster: it sees each distinct piece of text only once."""
    tokens = []
    pieces = text.split()
    for index, piece in enumerate(pieces, 1):
        if piece.isalpha() and piece.isascii():
            tokens.append(piece)
        else:
            after = _kind_of(pieces[index][0]) if index < len(pieces) else ""
            tokens += _split_piece("X" if index > 1 else "", piece, after, language)
    return tokens


def _kind_of(character: str) -> str:
    """All that decides whether a full stop before this character ends a sentence."""
    return "x" if character.islower() else "0" if character in "0123456789" else "X"


@lru_cache(maxsize=1 << 19)
def _split_piece(before: str, piece: str, after: str, language: str) -> list[str]:
    tokens = _tokenizer(language).tokenize(f"{before} {piece} {after}", escape=False)
    tokens = tokens[len(before) : len(tokens) - len(after)]
    # sacremoses loses characters of text that spells one of its own markers, such as DOTMULTI.
    return tokens if "".join(tokens) == piece else [piece]


def _locate(tokens: Sequence[str], text: str) -> list[Span]:
    spans, end = [], 0
    for token in tokens:
        start = text.index(token, end)
        end = start + len(token)
        spans.append(Span(start, end))
    return spans


def _whole_graphemes(spans: list[Span], text: str) -> list[Span]:
    """Join the tokens that are parts of one visible character, such as a flag."""
    if not _JOINER.search(text):
        return spans
    starts = {found.start() for found in _GRAPHEME.finditer(text)}
    joined: list[Span] = []
    for span in spans:
        if joined and joined[-1].end == span.start and span.start not in starts:
            joined[-1] = Span(joined[-1].start, span.end)
        else:
            joined.append(span)
    return joined


@cache
def _tokenizer(language: str) -> "MosesTokenizer":
    from sacremoses import MosesTokenizer

    return MosesTokenizer(language)


@cache
def _detokenizer(language: str) -> "MosesDetokenizer":
    from sacremoses import MosesDetokenizer

    return MosesDetokenizer(language)

"""N-best lists as Moses, Marian and fairseq write them, or as id, text and score."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from docdecoder.core.errors import InputError
from docdecoder.core.files import FilePath, iter_lines
from docdecoder.formats.editing.layout import plain

Link = tuple[int, int]  # source token, target token
Phrase = tuple[range, range]  # source tokens, target tokens
_NumberedLines = Iterator[tuple[int, str]]

_LINKS = re.compile(r"\d{1,6}-\d{1,6}(?:\s+\d{1,6}-\d{1,6})*")
_PHRASE = re.compile(r"(\d{1,6})(?:-(\d{1,6}))?=(\d{1,6})(?:-(\d{1,6}))?")
_FEATURE_NAME = re.compile(r"[^\s\d]\S*[=:]\s")
_MARIAN_FEATURES = re.compile(r"(?:F0|WordScores)=")
_MARIAN_TOTAL = re.compile(r"\bF0= *(-\d[\d.e+-]*)(?!.*\bF1=)")  # of one model, not an ensemble
_SOURCE_SPAN = re.compile(r"\|\d+-\d+(?:,[^|]*)?\|")  # Moses's -t writes one after each phrase
_FAIRSEQ_LINE = re.compile(r"([STHDPAEIW])-(\d{1,12})\t(.*)")
_FAIRSEQ_LOG_LINES = 1000  # that may precede the first sentence
_MOST_FAIRSEQ_IDS = 1_000_000
_WORD_START = "▁"  # sentencepiece's mark
_CONTINUED = "@@"  # subword-nmt's mark
_MOSES_ESCAPES = {
    **{"&amp;": "&", "&lt;": "<", "&gt;": ">", "&apos;": "'", "&quot;": '"'},
    **{"&#124;": "|", "&bar;": "|", "&#91;": "[", "&#93;": "]"},
}
_MOSES_ESCAPE = re.compile("|".join(_MOSES_ESCAPES))


@dataclass(frozen=True)
class NbestEntry:
    """A hypothesis. Target positions count the words of `text.split()`.

    Source positions count the tokens that the system was given. Only fairseq's lists hold those
    tokens, so only there can positions of subwords be turned into positions of words.
    """

    text: str
    score: float  # natural log; one that was per token is times the length of its list's best
    links: tuple[Link, ...] | None = None
    segmentation: tuple[Phrase, ...] | None = None


def read_nbest(path: FilePath) -> Iterator[list[NbestEntry]]:
    """Yield the hypotheses of segment 0, 1, 2..., each list in the file's order.

    The file is streamed, except that fairseq's, whose ids come in any order, is read whole.
    """
    lines = ((number, line) for number, line in enumerate(iter_lines(path), 1) if line.strip())
    first = next(lines, None)
    if first is None:
        return
    is_delimited = "|||" in first[1] and not _FAIRSEQ_LINE.match(first[1])
    read = _read_delimited if is_delimited else _read_fairseq
    yield from read(path, chain([first], lines))


def _read_delimited(path: FilePath, lines: _NumberedLines) -> Iterator[list[NbestEntry]]:
    current = 0
    entries: list[tuple[NbestEntry, float]] = []
    for number, line in lines:
        try:
            segment, entry = _parse_delimited(line)
        except ValueError as error:
            raise InputError(path, number, str(error)) from error
        if entries and segment == current + 1:
            yield _as_totals(entries)
            current, entries = segment, []
        if segment < current:
            raise InputError(path, number, f"id {segment} follows id {current}; ids must ascend")
        if segment > current:
            missing = current + bool(entries)
            raise InputError(path, number, f"no hypothesis for id {missing} (ids count from 0)")
        entries.append((entry, _marian_length(line, entry.score)))
    yield _as_totals(entries)


def _marian_length(line: str, score: float) -> float:
    """What `--normalize` has divided a score by."""
    total = _MARIAN_TOTAL.search(line)
    try:
        return max(1.0, round(float(total[1]) / score, 2)) if total and score else 1.0
    except ValueError:
        return 1.0


def _as_totals(entries: Sequence[tuple[NbestEntry, float]]) -> list[NbestEntry]:
    """From scores with the lengths that they were divided by. One factor keeps their order."""
    _, length = max(entries, key=lambda pair: pair[0].score, default=(None, 1.0))
    return [replace(entry, score=entry.score * length) for entry, _ in entries]


def _parse_delimited(line: str) -> tuple[int, NbestEntry]:
    fields = [plain(field) for field in line.split("|||")]
    if len(fields) < 3:
        raise ValueError("expected 'id ||| text ||| score', perhaps with features and links")
    if not re.fullmatch(r"[0-9]{1,12}", fields[0]):
        raise ValueError(f"the id '{fields[0][:20]}' is not a whole number")
    score = links = segmentation = None
    for field in filter(None, fields[2:]):
        if _LINKS.fullmatch(field):
            links = _parse_links(field)
        elif _PHRASE.match(field):
            segmentation = tuple(map(_parse_phrase, field.split()))
        elif len(field.split()) == 1 and "=" not in field:
            score = _parse_score(field)
        elif not _FEATURE_NAME.match(field) and not re.match(r"[-\d]", field):
            raise ValueError(f"'{field[:20]}' is neither a score, features nor links")
    if score is None:
        raise ValueError("the hypothesis has no total score")
    tokens = [token for token in fields[1].split() if not _SOURCE_SPAN.fullmatch(token)]
    if links and any(map(_MARIAN_FEATURES.match, fields[2:])):
        links = _without_end_of_sentence(links, len(tokens))
    return int(fields[0]), _make_entry(tokens, score, links, segmentation)


def _without_end_of_sentence(links: tuple[Link, ...], length: int) -> tuple[Link, ...]:
    """Drop Marian's links of the end marks. The source's is last, if the target's points there."""
    last = max(source for source, _ in links)
    source_end = last if (last, length) in links else None
    return tuple(link for link in links if link[1] != length and link[0] != source_end)


def _read_fairseq(path: FilePath, lines: _NumberedLines) -> Iterator[list[NbestEntry]]:
    records: dict[int, list[tuple[int, str, str]]] = {}
    for number, line in lines:
        if match := _FAIRSEQ_LINE.fullmatch(line):
            record = records.setdefault(int(match[2]), [])
            if match[1] in "SHDPA":
                record.append((number, match[1], match[3]))
        elif not records and number > _FAIRSEQ_LOG_LINES:
            break
    if not records:
        raise InputError(path, 1, "not an n-best list: expected '|||' or fairseq's 'H-' lines")
    if max(records) >= _MOST_FAIRSEQ_IDS:
        raise InputError(path, None, f"an id of {_MOST_FAIRSEQ_IDS:,} or more")
    for segment in range(max(records) + 1):  # it skips sentences that are too long for it
        yield _fairseq_entries(path, records.pop(segment, []))


def _fairseq_entries(path: FilePath, record: list[tuple[int, str, str]]) -> list[NbestEntry]:
    entries: list[NbestEntry] = []
    lengths = []  # with the end token
    source_words: list[int] = []
    tokens: list[str] = []
    for number, kind, content in record:
        score, _, text = content.partition("\t")
        try:
            if kind == "S":
                source_words = _join_subwords(content.split())[1]
            elif kind == "H":
                tokens = text.split()
                lengths.append(len(tokens) + 1)
                entries.append(_make_entry(tokens, _parse_score(plain(score)) * math.log(2)))
            elif not entries:
                raise ValueError(f"the {kind}- line comes before its H- line")
            elif kind == "P":  # a score for each subword, which the H- line may have joined
                lengths[-1] = len(content.split())
            elif kind == "D":  # the detokenised form
                entries[-1] = _make_entry(text.split(), entries[-1].score)
            elif _LINKS.fullmatch(content.strip()):  # soft alignments are not used
                links = tuple(
                    (source_words[source], target)
                    for source, target in _parse_links(content)
                    if source < len(source_words) and target < len(tokens)
                )
                linked = _make_entry(tokens, entries[-1].score, links)
                if linked.text == entries[-1].text:  # or else positions have moved
                    entries[-1] = replace(entries[-1], links=linked.links)
        except ValueError as error:
            raise InputError(path, number, str(error)) from error
    return _as_totals(list(zip(entries, lengths, strict=True)))


def _parse_score(field: str) -> float:
    try:
        score = float(field)
    except ValueError:
        raise ValueError(f"the score '{field[:20]}' is not a number") from None
    if not math.isfinite(score):
        raise ValueError(f"the score '{field[:20]}' is not a finite number")
    return score


def _parse_links(field: str) -> tuple[Link, ...]:
    pairs = (pair.split("-") for pair in field.split())
    return tuple((int(source), int(target)) for source, target in pairs)


def _parse_phrase(field: str) -> Phrase:
    if match := _PHRASE.fullmatch(field):
        source = range(int(match[1]), int(match[2] or match[1]) + 1)
        target = range(int(match[3]), int(match[4] or match[3]) + 1)
        if source and target:
            return source, target
    raise ValueError(f"'{field[:20]}' is not a phrase pair such as 0-1=2-3")


def _make_entry(
    tokens: list[str],
    score: float,
    links: tuple[Link, ...] | None = None,
    segmentation: tuple[Phrase, ...] | None = None,
) -> NbestEntry:
    targets = [target for _, target in links or ()] + [span[-1] for _, span in segmentation or ()]
    if targets and max(targets) >= len(tokens):
        raise ValueError(f"a link points to token {max(targets)} of a text of {len(tokens)} tokens")
    words, word_of = _join_subwords(tokens)
    if links is not None:
        links = tuple(sorted({(source, word_of[target]) for source, target in links if words}))
    if segmentation is not None:
        segmentation = tuple(
            (source, range(word_of[target[0]], word_of[target[-1]] + 1))
            for source, target in segmentation
        )
    text = _MOSES_ESCAPE.sub(lambda escape: _MOSES_ESCAPES[escape[0]], " ".join(words))
    return NbestEntry(text, score, links, segmentation)


def _join_subwords(tokens: list[str]) -> tuple[list[str], list[int]]:
    """Return the words, and for each token the position of its word."""
    marks_starts = any(token.startswith(_WORD_START) for token in tokens)
    words: list[str] = []
    word_of = []
    continued = False
    for token in tokens:
        if marks_starts:
            continued = not token.startswith(_WORD_START)
        if not words or (words[-1] and not continued and token != "@-@"):
            words.append("")
        continued = token.endswith(_CONTINUED) or token == "@-@"  # Moses's split hyphen
        piece = token.replace(_WORD_START, "").removesuffix(_CONTINUED)
        words[-1] += "-" if token == "@-@" else piece
        word_of.append(len(words) - 1)
    if words and not words[-1]:
        words.pop()
    return words, [min(word, max(len(words) - 1, 0)) for word in word_of]

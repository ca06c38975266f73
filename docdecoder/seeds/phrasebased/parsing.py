"""Parsing the lines of Moses's phrase and reordering tables, a block at a time."""

import math
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numba import typed, types

from docdecoder.core.errors import InputError
from docdecoder.core.files import iter_lines
from docdecoder.core.jit import compiled, inlined
from docdecoder.search.ragged import Array
from docdecoder.seeds.phrasebased.keys import EMPTY_KEY, extend_key, word_key

MAX_PHRASE_WORDS = 255  # a link's positions are bytes
LOWEST_SCORE = -100.0  # Moses's floor for a log probability

_BLOCK_LINES = 1 << 16
_TAB, _NEWLINE, _SPACE, _BAR, _PLUS, _MINUS, _POINT, _ZERO, _NINE, _E, _CAPITAL_E = b"\t\n |+-.09eE"
_SOURCE, _TARGET, _SCORES, _LINKS = range(4)
_FINE, _BAD_FIELDS, _BAD_COLUMNS, _BAD_NUMBER, _BAD_LINK, _TOO_LONG = range(6)
_CAUSES = {
    _BAD_FIELDS: "expected 'source ||| target ||| probabilities'",
    _BAD_COLUMNS: "expected {columns} probabilities, as num-features says",
    _BAD_NUMBER: "a score is not a probability",
    _BAD_LINK: "a word link is not 'source-target', with positions inside the phrases",
    _TOO_LONG: f"a phrase has more than {MAX_PHRASE_WORDS} words",
}


class Block(NamedTuple):
    """The entries of some lines. Words are numbered in order of first appearance in the file."""

    source_keys: Array  # [entries]
    pair_keys: Array  # [entries] of the source and then the target words
    scores: Array  # [entries, columns] natural logs
    lengths: Array  # [entries, 3] the numbers of source words, target words and links
    words: Array  # of the targets, one after another
    links: Array  # [links, 2] source and target position; none where the line gives none


def parse_table(path: Path, columns: int, vocabulary: list[str]) -> Iterator[Block]:
    """Stream a table's entries, and append each new word, source or target, to `vocabulary`."""
    numbers = _new_numbering()
    lines = iter_lines(path)
    first_line = 1
    while chunk := list(islice(lines, _BLOCK_LINES)):
        data = ("\n".join(chunk) + "\n").encode()
        most_tokens = len(data) // 2
        block = Block(
            source_keys=np.empty(len(chunk), np.uint64),
            pair_keys=np.empty(len(chunk), np.uint64),
            scores=np.empty((len(chunk), columns), np.float32),
            lengths=np.zeros((len(chunk), 3), np.int32),
            words=np.empty(most_tokens, np.int32),
            links=np.empty((most_tokens, 2), np.uint8),
        )
        new_words = np.empty((most_tokens, 2), np.int64)  # byte ranges
        fault, line, entries, new = _parse(
            np.frombuffer(data, np.uint8), numbers, new_words, *block
        )
        if fault:
            raise InputError(path, first_line + line, _CAUSES[fault].format(columns=columns))
        vocabulary += [data[start:end].decode() for start, end in new_words[:new].tolist()]
        _, words, links = block.lengths.sum(axis=0)
        sizes = (entries, entries, entries, entries, words, links)
        yield Block(*(array[:size] for array, size in zip(block, sizes, strict=True)))
        first_line += len(chunk)


@compiled
def _new_numbering() -> typed.Dict:
    return typed.Dict.empty(types.uint64, types.int32)


@compiled
def _parse(
    data: Array,
    numbers: typed.Dict,
    new_words: Array,
    source_keys: Array,
    pair_keys: Array,
    scores: Array,
    lengths: Array,
    words: Array,
    links: Array,
) -> tuple[int, int, int, int]:
    """Fill a Block's arrays. Returns the fault, the line reached, the entries and the new words."""
    line = entry = word_count = link_count = new_count = field = column = position = 0
    key = EMPTY_KEY
    while position < len(data):
        start = position
        while not (
            data[position] == _SPACE or data[position] == _NEWLINE or data[position] == _TAB
        ):
            position += 1

        if position == start:
            pass
        elif position - start == 3 and data[start] == data[start + 1] == data[start + 2] == _BAR:
            if field == _SOURCE:
                source_keys[entry] = key
            field += 1
        elif field <= _TARGET:
            word = word_key(data, start, position)
            key = extend_key(key, word)
            number = numbers.get(word, np.int32(-1))
            if number < 0:
                number = numbers[word] = np.int32(len(numbers))
                new_words[new_count, 0], new_words[new_count, 1] = start, position
                new_count += 1
            if field == _TARGET:
                words[word_count] = number
                word_count += 1
            lengths[entry, field] += 1
            if lengths[entry, field] > MAX_PHRASE_WORDS:
                return _TOO_LONG, line, 0, 0
        elif field == _SCORES:
            if column == scores.shape[1]:
                return _BAD_COLUMNS, line, 0, 0
            score = _log_of(data, start, position)
            if math.isnan(score):
                return _BAD_NUMBER, line, 0, 0
            scores[entry, column] = score
            column += 1
        elif field == _LINKS:
            source, dash = _digits(data, start)
            # Tables from before 2010 have counts in this field.
            if data[dash] == _MINUS:
                target, end = _digits(data, dash + 1)
                inside = source < lengths[entry, _SOURCE] and target < lengths[entry, _TARGET]
                if not (inside and start < dash < end - 1 and end == position):
                    return _BAD_LINK, line, 0, 0
                links[link_count, 0], links[link_count, 1] = source, target
                link_count += 1
                lengths[entry, 2] += 1

        if data[position] == _NEWLINE:
            if field > _SOURCE or lengths[entry, _SOURCE] > 0:  # else the line is blank
                if field < _SCORES:
                    return _BAD_FIELDS, line, 0, 0
                if column < scores.shape[1]:
                    return _BAD_COLUMNS, line, 0, 0
                pair_keys[entry] = key
                entry += 1
            line += 1
            field = column = 0
            key = EMPTY_KEY
        position += 1
    return _FINE, line, entry, new_count


@inlined
def _digits(data: Array, position: int) -> tuple[float, int]:
    """The whole number that starts here, and where it ends."""
    value = 0.0
    while _ZERO <= data[position] <= _NINE:
        value = 10 * value + (data[position] - _ZERO)
        position += 1
    return value, position


@inlined
def _log_of(data: Array, start: int, end: int) -> float:
    """The floored natural log of an unsigned decimal number; NaN for anything else."""
    value, position = _digits(data, start)
    digits = position - start
    if data[position] == _POINT:
        fraction, after = _digits(data, position + 1)
        places = after - position - 1
        value += fraction / 10.0**places
        digits += places
        position = after
    exponent = 0.0
    if data[position] == _E or data[position] == _CAPITAL_E:
        sign = data[position + 1]
        first = position + (2 if sign == _MINUS or sign == _PLUS else 1)  # noqa: SIM109
        exponent, position = _digits(data, first)
        if position == first:
            return math.nan
        if sign == _MINUS:
            exponent = -exponent
    if position != end or digits == 0:
        return math.nan
    if value == 0:
        return LOWEST_SCORE
    score = math.log(value) + exponent * math.log(10)
    return max(score, LOWEST_SCORE) if score < -LOWEST_SCORE else math.nan

"""The compiled half of reading ARPA: lines of UTF-8 become entries of the table."""

import math

import numpy as np
from numpy.typing import NDArray

from docdecoder.core.jit import allocation_free, inlined
from docdecoder.search.ngram.query import EMPTY_CONTEXT, Table, find_slot, follower_bit, is_state

Bytes = NDArray[np.uint8]
# Open addressing over the words' 64-bit hashes. A word's number is its slot, so never 0.
Vocabulary = NDArray[np.uint64]

FINE, BAD_NUMBER, BAD_LENGTH, UNKNOWN_WORD, NO_CONTEXT = range(5)

_NEWLINE, _SPACE, _TAB, _RETURN, _PLUS, _MINUS, _POINT, _ZERO, _E = b"\n \t\r+-.0e"
_INF = tuple(b"inf")
_LOWER_CASE = 0x20
_LOG10_OF_ZERO = -99.0  # ARPA's convention


@inlined
def _is_blank(byte: int) -> bool:
    return (byte == _SPACE) | (byte == _TAB) | (byte == _RETURN)


@inlined
def _next_field(text: Bytes, position: int) -> tuple[int, int]:
    """The bounds of the next field, which is empty at the end of the line."""
    while _is_blank(text[position]):
        position += 1
    end = position
    while text[end] != _NEWLINE and not _is_blank(text[end]):
        end += 1
    return position, end


@inlined
def _read_sign(text: Bytes, position: int) -> tuple[float, int]:
    if text[position] == _MINUS:
        return -1.0, position + 1
    return 1.0, position + (text[position] == _PLUS)


@inlined
def _read_digits(text: Bytes, position: int, value: float) -> tuple[float, int]:
    while _ZERO <= text[position] <= _ZERO + 9:
        value = 10.0 * value + (text[position] - _ZERO)
        position += 1
    return value, position


@allocation_free
def _read_log(text: Bytes, start: int, end: int) -> float:
    """The number in a field, or NaN if there is none."""
    sign, start = _read_sign(text, start)
    if sign < 0 and end - start == 3 and (text[start], text[start + 1], text[start + 2]) == _INF:
        return _LOG10_OF_ZERO
    value, position = _read_digits(text, start, 0.0)
    whole_digits = position - start
    decimals = 0
    if text[position] == _POINT:
        value, after = _read_digits(text, position + 1, value)
        decimals, position = after - position - 1, after
    value /= 10.0**decimals
    if text[position] | _LOWER_CASE == _E:
        exponent_sign, position = _read_sign(text, position + 1)
        exponent, position = _read_digits(text, position, 0.0)
        value *= 10.0 ** (exponent_sign * exponent)
    if position != end or whole_digits + decimals == 0 or not value < 1e30:
        return math.nan
    return sign * value


@allocation_free
def find_word(vocabulary: Vocabulary, text: Bytes, start: int, end: int, add: bool) -> int:
    """The number of the word `text[start:end]`, or 0 if it is absent and not to be added."""
    hashed = np.uint64(0xCBF29CE484222325)
    for position in range(start, end):
        hashed = (hashed ^ np.uint64(text[position])) * np.uint64(0x9E3779B97F4A7C15)
        hashed ^= hashed >> np.uint64(29)
    hashed |= np.uint64(1)
    slot = 1 + np.int64((hashed >> np.uint64(32)) * np.uint64(len(vocabulary) - 1) >> np.uint64(32))
    while vocabulary[slot] != hashed:
        if vocabulary[slot] == 0:
            if not add:
                return 0
            vocabulary[slot] = hashed
        else:
            slot = slot + 1 if slot + 1 < len(vocabulary) else np.int64(1)
    return int(slot)


@inlined
def _insert(table: Table, context: int, word: int, log_prob: float, backoff: float) -> None:
    entry = table[find_slot(table, context, word)]
    entry["context"], entry["word"], entry["log_prob"] = context, word, log_prob
    entry["backoff"] = backoff
    table[context]["followers"] |= follower_bit(word)
    while context != EMPTY_CONTEXT:
        context = table[context]["suffix"]
        slot = find_slot(table, context, word)
        if table[slot]["word"] != 0:
            entry["suffix"] = slot
            return


@allocation_free
def add_ngrams(
    table: Table, vocabulary: Vocabulary, text: Bytes, order: int, is_highest: bool
) -> tuple[int, int]:
    """Enter lines of one order, each ended by a newline. All lower orders must be there already.

    Returns how many were entered, and what is wrong with the next.
    """
    position = entered = 0
    while position < len(text):
        start, position = _next_field(text, position)
        log_prob = _read_log(text, start, position)
        if np.isnan(log_prob):
            return entered, BAD_NUMBER
        context = word = EMPTY_CONTEXT
        for index in range(order):
            if index > 0:
                context = find_slot(table, context, word)
                if table[context]["word"] == 0:
                    return entered, NO_CONTEXT
            start, position = _next_field(text, position)
            if start == position:
                return entered, BAD_LENGTH
            word = find_word(vocabulary, text, start, position, order == 1)
            if word == 0:
                return entered, UNKNOWN_WORD
        start, position = _next_field(text, position)
        backoff = _read_log(text, start, position) if start < position else 0.0
        start, position = _next_field(text, position)
        if start < position or np.isnan(backoff):
            return entered, BAD_LENGTH
        _insert(table, context, word, log_prob, 0.0 if is_highest else backoff)
        position += 1
        entered += 1
    return entered, FINE


@allocation_free
def shorten_suffixes(table: Table) -> None:
    """Point each entry past the suffixes that are not states, once all n-grams are in."""
    for slot in range(1, len(table)):
        entry = table[slot]
        while not is_state(table[entry["suffix"]]):
            entry["suffix"] = table[entry["suffix"]]["suffix"]

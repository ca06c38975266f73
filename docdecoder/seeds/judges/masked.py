"""A multilingual masked language model as a judge, run by CTranslate2 in int8.

It reads the English sentence, then the translated context, then the translation with the differing
pieces masked. Both texts share that one input, so their margin is a difference of two logits, and
the rest of the vocabulary is never scored. A slot is read without English, and its two wordings may
have any numbers of pieces.
"""

import logging
import math
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from docdecoder.analysis.encoding import hidden_states, open_encoder, predict_embedding
from docdecoder.core.cache import ResultCache
from docdecoder.core.conversion import cache_name, original_folder, run_converter
from docdecoder.core.errors import ModelError
from docdecoder.core.locations import cached_folder
from docdecoder.core.threads import loaded_once, map_in_threads
from docdecoder.languages.inflection.endings import shared_length
from docdecoder.seeds.judges.base import Comparison, Gaps, Judge, Slot

_log = logging.getLogger(__name__)

DEFAULT_JUDGE = "FacebookAI/xlm-roberta-base"
EMBEDDINGS_FILE = "embeddings.npy"
HEAD_FILE = "head.safetensors"
MASK_FILE = "mask.txt"
_MOST_PIECES = 500  # the models have 512 positions
_CONTEXT_CHARACTERS = 400
_SLOT_CONTEXT = 16, 10  # pieces before and after
_LONGEST_WORDING = 8  # pieces
_LEAST_PROBABILITY = 1e-5  # below it, rounding decides
COMMON_PIECES = 16_000  # the first of the vocabulary, which hold nearly all of the probability

_Question = tuple[str, str, str, int]  # the English, the old and new text, and the focus


class _Cloze(NamedTuple):
    pieces: list[int]
    gaps: list[tuple[int, int, int]]  # (position, old piece, new piece) of the site that is scored


def judge_cache_name(name: str) -> str:
    return cache_name("judge-3", name)


def fetch_judge(name: str) -> Path:
    """The folder of the converted model, made on the first call."""

    def convert(folder: Path) -> None:
        original = original_folder(name)
        _log.info("preparing the judge, %s; this happens once", name)
        run_converter(f"the judge {name}", "docdecoder.seeds.judges.conversion", original, folder)

    return cached_folder(judge_cache_name(name), convert)


class MaskedJudge(Judge):
    """Without a `name` it is the default model, and abstains if that cannot be had."""

    def __init__(self, name: str | None, *, threads: int, cache: ResultCache) -> None:
        self.name: str = name or DEFAULT_JUDGE
        self._threads = threads
        self._cache = cache
        if name is not None:
            fetch_judge(name)  # fail before any work is done

    def load(self) -> None:
        if self._folder is not None:
            _ = self._model

    def margins(self, comparisons: Sequence[Comparison]) -> list[float | None]:
        if not comparisons or self._folder is None:
            return [None] * len(comparisons)
        questions = [_question(comparison) for comparison in comparisons]
        return self._cache.compute(f"margin 1 {self._folder.name}", questions, self._answer)

    def fillings(self, questions: Sequence[Gaps]) -> list[list[list[float]] | None]:
        if not questions or self._folder is None:
            return [None] * len(questions)

        def answer(new: list[Gaps]) -> Iterable[list[list[float]] | None]:
            return map_in_threads(self._model.fill, new, self._threads)

        return self._cache.compute(f"filling 1 {self._folder.name}", questions, answer)

    def preferences(self, slots: Sequence[Slot]) -> list[float]:
        if not slots or self._folder is None:
            return [0.0] * len(slots)

        def answer(new: list[Slot]) -> Iterable[float]:
            return map_in_threads(self._model.prefer, new, self._threads)

        return self._cache.compute(f"preference 1 {self._folder.name}", slots, answer)

    @loaded_once
    def _folder(self) -> Path | None:
        try:
            return fetch_judge(self.name)
        except ModelError as error:
            _log.warning("going on as with --judge none, so fewer changes are sure: %s", error)
            return None

    @loaded_once
    def _model(self) -> "_Model":
        assert self._folder is not None
        return _Model(self._folder)

    def _answer(self, questions: list[_Question]) -> Iterator[float | None]:
        model = self._model
        clozes = [model.cloze(*question) for question in questions]
        return map_in_threads(lambda cloze: cloze and model.score(cloze), clozes, self._threads)


def _question(comparison: Comparison) -> _Question:
    source, old, new, focus, context = comparison
    before = "".join(f"{text} " for _, text in context)
    if len(before) > _CONTEXT_CHARACTERS:
        before = before[-_CONTEXT_CHARACTERS:].partition(" ")[2]
    return source.text, before + old, before + new, len(before) + focus


class _Model:
    def __init__(self, folder: Path) -> None:
        self._encoder = open_encoder(folder / "encoder")
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._mask = int((folder / MASK_FILE).read_text(encoding="utf-8"))
        self._head = load_file(folder / HEAD_FILE)
        self._embeddings = np.load(folder / EMBEDDINGS_FILE, mmap_mode="r")  # few rows are read

    def cloze(self, english: str, old: str, new: str, focus: int) -> _Cloze | None:
        """None if the texts are too long, or no word of one has as many pieces as the other's."""
        before, after = (self._tokenizer.encode(english, text) for text in (old, new))
        if len(before) > _MOST_PIECES:
            return None
        old_words, new_words = _words(before), _words(after)
        pieces: list[int] = []
        sites = []  # each with its distance from the focus
        position = 0  # in `before`
        matcher = SequenceMatcher(None, old_words, new_words, False)
        for tag, start, end, new_start, new_end in matcher.get_opcodes():
            runs = old_words[start:end], new_words[new_start:new_end]
            if len(runs[0]) != len(runs[1]):
                runs = [tuple(chain(*runs[0]))], [tuple(chain(*runs[1]))]
            for own, other in zip(*runs, strict=True):
                if tag == "equal":
                    pieces += own
                elif len(own) == len(other):
                    pairs = list(enumerate(zip(own, other, strict=True), len(pieces)))
                    gaps = [(at, one, two) for at, (one, two) in pairs if one != two]
                    sites.append((abs(before.offsets[position][0] - focus), gaps))
                    pieces += [one if one == two else self._mask for _, (one, two) in pairs]
                else:  # the number of masks would give the answer away
                    pieces.append(self._mask)
                position += len(own)
        sites = [site for site in sites if site[1]]
        return _Cloze(pieces, min(sites)[1]) if sites else None

    def score(self, cloze: _Cloze) -> float:
        (states,) = hidden_states(self._encoder, [cloze.pieces])
        return round(sum(self._lead(states[at], old, new) for at, old, new in cloze.gaps), 3)

    def fill(self, gaps: Gaps) -> list[list[float]] | None:
        """A spelling is scored by its first piece."""
        text = str(self._tokenizer.id_to_token(self._mask)).join(gaps.parts)
        pieces = self._tokenizer.encode(gaps.english, text).ids
        places = [at for at, piece in enumerate(pieces) if piece == self._mask]
        if len(pieces) > _MOST_PIECES or len(places) != len(gaps.parts) - 1:
            return None
        choices = [sorted(set(chain(*map(self._first_pieces, own)))) for own in gaps.choices]
        (states,) = hidden_states(self._encoder, [pieces])
        return [
            [round(float(np.logaddexp.reduce(self._logits(state, own))), 3) for own in choices]
            for state in states[places]
        ]

    def prefer(self, slot: Slot) -> float:
        """Only the pieces that differ are scored, within a window."""
        texts = (slot.before + own + slot.after for own in (slot.old, slot.new))
        (first, *old, last), (_, *new, _) = (self._tokenizer.encode(text).ids for text in texts)
        start = shared_length(old, new)
        end = shared_length(old[start:][::-1], new[start:][::-1])
        before = [first, *old[:start][-_SLOT_CONTEXT[0] :]]
        after = [*old[len(old) - end :][: _SLOT_CONTEXT[1]], last]
        old, new = (own[start : len(own) - end][:_LONGEST_WORDING] for own in (old, new))
        if old == new:
            return 0.0
        if len(old) == len(new):
            masked = [a if a == b else self._mask for a, b in zip(old, new, strict=True)]
            gaps = [(at, *pair) for at, pair in enumerate(zip(old, new, strict=True), len(before))]
            return self.score(_Cloze(before + masked + after, gaps))
        scores = [self._log_likelihood(before, own, after) for own in (old, new)]
        if not (old and new):  # an ending, against all else that could stand in its place
            scores[not new] = math.log(max(-math.expm1(sum(scores)), _LEAST_PROBABILITY))
        return round(scores[1] - scores[0], 3)

    def _log_likelihood(self, before: list[int], pieces: list[int], after: list[int]) -> float:
        """Each piece is predicted with those after it masked (Kauf and Ivanova, 2023)."""
        masks, total = [self._mask] * len(pieces), 0.0
        inputs = [[*before, *pieces[:at], *masks[at:], *after] for at in range(len(pieces))]
        for at, states in enumerate(hidden_states(self._encoder, inputs) if pieces else ()):
            piece, state = pieces[at], states[len(before) + at]
            own = self._logits(state, [piece])
            logits = self._common_embeddings @ predict_embedding(self._head, state)
            logits += self._head["bias"][:COMMON_PIECES]
            rivals = logits if piece < COMMON_PIECES else np.append(logits, own)
            total += float(own[0] - np.logaddexp.reduce(rivals))
        return total

    @cached_property
    def _common_embeddings(self) -> np.ndarray:
        return self._embeddings[:COMMON_PIECES].astype(np.float32)

    def _first_pieces(self, word: str) -> list[int]:
        """After a space, and if it has such a piece, after an apostrophe or a hyphen."""
        spaced = self._tokenizer.encode(word, add_special_tokens=False).ids[0]
        joined = self._tokenizer.token_to_id(word)
        return [spaced] if joined is None else [spaced, joined]

    def _lead(self, state: np.ndarray, old: int, new: int) -> float:
        logits = self._logits(state, [old, new])
        return float(logits[1] - logits[0])

    def _logits(self, state: np.ndarray, pieces: list[int]) -> np.ndarray:
        rows = self._embeddings[pieces].astype(np.float32)
        return rows @ predict_embedding(self._head, state) + self._head["bias"][pieces]


def _words(encoding: Any) -> list[tuple[int, ...]]:
    """The pieces, grouped by word. Punctuation and special pieces are words of their own."""
    words: list[tuple[int, ...]] = []
    in_word = False
    for piece, spelling, number, previous in zip(
        encoding.ids, encoding.tokens, encoding.word_ids, [None, *encoding.word_ids], strict=False
    ):
        is_letters = number is not None and spelling[-1].isalpha()
        if is_letters and in_word and number == previous:
            words[-1] += (piece,)
        else:
            words.append((piece,))
        in_word = is_letters
    return words

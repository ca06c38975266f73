"""Tuning a phrase-based system: decode, add to the n-best lists, optimise, and decode again."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from docdecoder.core.errors import InputError, UsageError, describe_unknown
from docdecoder.core.threads import map_in_threads
from docdecoder.languages.tokens import unescape
from docdecoder.search.ragged import Ragged
from docdecoder.seeds.phrasebased.beam import BeamWidth
from docdecoder.seeds.phrasebased.keys import row_keys
from docdecoder.seeds.phrasebased.system import PhraseSystem
from docdecoder.training.corpus.preparation import ParallelFiles, count_pairs, iter_tokens
from docdecoder.training.system.mert import Candidates, Floats, optimise
from docdecoder.training.system.tuning_bleu import Counts, bleu, count_matches

MAX_SENTENCE_TOKENS = 1000

_NBEST = 100
_WIDTH = BeamWidth(stack_size=50, expansions=400)
_BATCH_SENTENCES = 50
_RADII = (0.03, 0.2)  # how far a round may move a weight; the second only if the first is no use
_SMALLEST_PROMISE = 0.05  # BLEU points that new weights must gain on the lists

_log = logging.getLogger(__name__)


class SentencePair(NamedTuple):
    source: list[str]
    reference: list[str]


@dataclass(frozen=True)
class Round:
    weights: dict[str, float]  # all of the system's
    scale: float  # what a nat is worth under them
    bleu: float  # of decoding with them; cased, on tokens


class _NbestList(NamedTuple):
    features: Floats  # [translations, tuned weights]
    counts: Counts


def read_development_set(
    files: ParallelFiles, languages: tuple[str, str], tokenized: bool
) -> list[SentencePair]:
    """The pairs of lines that are blank on neither side."""
    count_pairs([files])
    sources = iter_tokens([files.source], languages[0], tokenized)
    references = iter_tokens([files.target], languages[1], tokenized)
    pairs = []
    for number, sides in enumerate(zip(sources, references, strict=True), 1):
        for path, tokens in zip((files.source, files.target), sides, strict=True):
            _check_length(path, number, tokens)
        if all(sides):
            pairs.append(SentencePair(*([unescape(token) for token in side] for side in sides)))
    if not pairs:
        raise InputError(files.source, None, "no line has both a source and a reference")
    return pairs


def tune(
    system: PhraseSystem,
    pairs: Sequence[SentencePair],
    *,
    start: Mapping[str, float],
    rounds: int,
    seed: int = 1,
    threads: int = 1,
) -> Iterator[Round]:
    """Yield each round's result, the first for the system's weights as changed by `start`.

    A weight of 0 stays 0, and those that the moses.ini marks as not tuneable stay too.
    """
    for name in start.keys() - system.weights.keys():
        raise UsageError(describe_unknown("feature", name, system.weights))
    weights = {**system.weights, **start}
    features = [feature for feature in system.settings.features if feature.tunable]
    names = [name for feature in features for name in feature.weight_names if weights[name]]
    if not names:
        raise UsageError("there is nothing to tune: every weight is 0 or not tuneable")
    batches = [pairs[at : at + _BATCH_SENTENCES] for at in range(0, len(pairs), _BATCH_SENTENCES)]
    random = np.random.default_rng(seed)
    lists: list[_NbestList] = []
    for number in range(1, rounds + 1):
        decoded = map_in_threads(partial(_decode, system, weights, names), batches, threads)
        latest = [nbest for batch in decoded for nbest in batch]
        score = float(bleu(np.sum([nbest.counts[0] for nbest in latest], axis=0)))
        _log.info("round %d of at most %d: BLEU %.2f", number, rounds, score)
        yield Round(weights, _scale(system, weights, names), score)
        if number == rounds:
            return

        lists = list(map(_merge, lists, latest)) if lists else latest
        candidates = Candidates(
            np.cumsum([0, *(len(nbest.counts) for nbest in lists)]),
            *map(np.concatenate, zip(*lists, strict=True)),
        )
        current = np.array([weights[name] for name in names])
        needed = candidates.bleu(current) + _SMALLEST_PROMISE
        results = (optimise(candidates, current, radius, random) for radius in _RADII)
        tuned = next((found for found, promised in results if promised >= needed), None)
        if tuned is None:
            return
        weights = weights | dict(zip(names, tuned.tolist(), strict=True))


def _scale(system: PhraseSystem, weights: Mapping[str, float], tuned: Sequence[str]) -> float:
    """If the word models are off, it is what they would weigh had they shrunk like the rest."""
    old, new = (sum(abs(own[name]) for name in tuned) for own in (system.weights, weights))
    return system.word_model_weight(weights) or system.nat({}) * new / (old or new)


def _check_length(path: Path, line: int, tokens: Sequence[str]) -> None:
    if len(tokens) > MAX_SENTENCE_TOKENS:
        raise InputError(path, line, f"over {MAX_SENTENCE_TOKENS:,} tokens; give a sentence a line")


def _decode(
    system: PhraseSystem,
    weights: Mapping[str, float],
    names: Sequence[str],
    pairs: Sequence[SentencePair],
) -> list[_NbestList]:
    space = system.space([pair.source for pair in pairs], weights)
    columns = [list(space.weights).index(name) for name in names]
    lists = []
    for sentence, pair in enumerate(pairs):
        paths = space.nbest(sentence, _NBEST, _WIDTH)
        counts = count_matches(*space.numbered_words(paths), space.word_numbers(pair.reference))
        lists.append(_NbestList(space.feature_matrix(paths)[:, columns], counts))
    return lists


def _merge(earlier: _NbestList, latest: _NbestList) -> _NbestList:
    """Both lists, less the translations that MERT could not tell from another."""
    features = np.concatenate([earlier.features, latest.features])
    counts = np.concatenate([earlier.counts, latest.counts])
    bits = np.hstack([features.astype(np.float32).view(np.int32), counts])
    keys = row_keys(Ragged(np.arange(0, bits.size + 1, bits.shape[1]), bits.ravel()))
    _, kept = np.unique(keys, return_index=True)
    return _NbestList(features[kept], counts[kept])

"""CTranslate2 behind a cache, with results that do not depend on the number of threads."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, NamedTuple

from docdecoder.core.cache import ResultCache
from docdecoder.core.cancellation import cancellable_result, check_cancelled
from docdecoder.core.errors import ModelError, first_line
from docdecoder.core.progress import Progress
from docdecoder.core.threads import loaded_once, map_in_threads
from docdecoder.seeds.nmt.conversion import converted_folder
from docdecoder.seeds.nmt.families import END, decode, load_family

MAX_PIECES = 500  # Marian's position table ends at 512
_BATCH_PIECES = 600  # source pieces in a batch; small batches waste little on padding
_BATCH_PAIRS = 4  # to score; more are no faster
_REMEMBERED_PAIRS = 4096

_Pair = tuple[tuple[str, ...], tuple[str, ...]]  # the pieces of a source and of a target
_Score = tuple[float, int] | None  # the log probability, and the pieces


class Output(NamedTuple):
    text: str
    log_probability: float
    pieces: int  # the end token included
    finished: bool = True  # False if the length limit stopped it


class Engine:
    """One NMT model, set to translate into one language."""

    def __init__(
        self, name: str, language: str, *, device: str, threads: int, cache: ResultCache
    ) -> None:
        self.name = name
        self._folder = converted_folder(name)
        self.family = load_family(self._folder, name, language)
        self.identity = f"{self._folder.name} {device}"
        self._device = device
        self._threads = threads
        self._cache = cache
        # A beam search cannot be interrupted. That of a cancelled request gives up its turn and
        # ends in one of the spare threads, so that the next request need not wait for it.
        self._turns = threading.Semaphore(threads)
        self._searches = ThreadPoolExecutor(2 * threads)
        # A pair is asked for by each judge and again to verify it, with or without the disk cache.
        self._remembered: dict[_Pair, _Score] = {}
        if device == "cuda":
            _ = self._translator  # fail before any work is done

    @loaded_once
    def _translator(self) -> Any:
        import ctranslate2

        if self._device == "cuda" and not ctranslate2.get_cuda_device_count():
            raise ModelError("no CUDA device was found; use --device cpu")
        try:
            translator = ctranslate2.Translator(
                str(self._folder),
                device=self._device,
                compute_type="int8",
                inter_threads=2 * self._threads + 1,  # scoring does not queue behind the searches
                intra_threads=1,
            )
        except (RuntimeError, ValueError) as error:
            raise ModelError(
                f"cannot load {self.name} ({first_line(error)}); delete {self._folder} and retry"
            ) from error
        if self._device == "cuda":
            try:
                translator.score_batch([[END]], [[END]])  # cuBLAS is loaded at the first batch
            except RuntimeError as error:
                raise ModelError(
                    f"cannot run on the GPU ({first_line(error)}); CTranslate2 needs CUDA 12's "
                    "cuBLAS on the library path, or use --device cpu"
                ) from error
        return translator

    def translate(
        self, texts: Sequence[str], beam: int, progress: Progress | None = None
    ) -> list[list[Output]]:
        """The beam's hypotheses for each text, best first by log probability per piece."""
        sources = {text: self.family.source_pieces(text) for text in texts}
        batches = list(_batches(sources))[::-1]  # the slowest first, so that threads end together
        pieces = sum(map(len, sources.values()))
        keys = [[self.family.target_prefix, [sources[text] for text in batch]] for batch in batches]

        def work(missing: list[Any]) -> Iterator[list[list[Output]]]:
            waiting = [batch for _, batch in missing]
            searched = self._in_parallel(partial(self._search_in_turn, beam=beam), waiting)
            for batch, outputs in zip(waiting, searched, strict=True):
                if progress:
                    progress(sum(map(len, batch)) / pieces)
                yield outputs

        # With int8, a sentence's result depends on its batch, so whole batches are cached.
        results = self._cache.compute(f"beam {beam} {self.identity}", keys, work)
        found = {
            text: [Output(*output) for output in outputs]
            for batch, result in zip(batches, results, strict=True)
            for text, outputs in zip(batch, result, strict=True)
        }
        return [found[text] for text in texts]

    def score(self, pairs: Sequence[tuple[str, str]]) -> list[Output | None]:
        """Score each (source, target). None if it is too long for the model."""
        family = self.family
        keys = [
            (
                tuple(family.source_pieces(source)),
                (*family.target_prefix, *family.target_subwords.encode(target)),
            )
            for source, target in pairs
        ]
        scores = self._cache.compute(f"score {self.identity}", keys, self._scores)
        return [
            score and Output(target, *score)
            for (_, target), score in zip(pairs, scores, strict=True)
        ]

    def _scores(self, pairs: Sequence[_Pair]) -> list[_Score]:
        remembered = self._remembered
        new = (one for one in pairs if one not in remembered and max(map(len, one)) <= MAX_PIECES)
        batches = list(_unpadded_batches(new))
        for batch, scores in zip(batches, self._in_parallel(self._score, batches), strict=True):
            remembered.update(zip(batch, scores, strict=True))
        if len(remembered) > _REMEMBERED_PAIRS:
            self._remembered = {}
        return [remembered.get(pair) for pair in pairs]

    def _in_parallel(self, job: Callable[[Any], Any], batches: Sequence[Any]) -> Iterator[Any]:
        _ = self._translator  # loaded once, before the threads ask for it
        return map_in_threads(job, batches, self._threads)

    def _search_in_turn(self, sources: list[list[str]], beam: int) -> list[list[Output]]:
        with self._turns:
            check_cancelled()
            return cancellable_result(self._searches.submit(self._search, sources, beam))

    def _search(self, sources: list[list[str]], beam: int) -> list[list[Output]]:
        prefix = list(self.family.target_prefix)
        results = self._translator.translate_batch(
            sources,
            target_prefix=[prefix] * len(sources) if prefix else None,
            beam_size=beam,
            num_hypotheses=beam,
            max_input_length=0,
            max_decoding_length=min(MAX_PIECES, 20 + 3 * max(map(len, sources))),
            return_scores=True,
            return_end_token=True,
        )
        return [
            [
                Output(
                    decode(pieces[len(prefix) :]),
                    per_piece * len(pieces),
                    len(pieces),
                    pieces[-1:] == [END],
                )
                for pieces, per_piece in zip(result.hypotheses, result.scores, strict=True)
            ]
            for result in results
        ]

    def _score(self, pairs: Sequence[_Pair]) -> list[_Score]:
        sources, targets = ([list(pair[side]) for pair in pairs] for side in (0, 1))
        results = self._translator.score_batch(sources, targets, max_input_length=0)
        scored = (result.log_probs[len(self.family.target_prefix) :] for result in results)
        return [(sum(own), len(own)) for own in scored]


def _batches(sources: dict[str, list[str]]) -> Iterator[list[str]]:
    """Texts of like length. The batches follow from the texts alone."""
    batch: list[str] = []
    for text in sorted(sources, key=lambda text: (len(sources[text]), text)):
        if batch and (len(batch) + 1) * len(sources[text]) > _BATCH_PIECES:
            yield batch
            batch = []
        batch.append(text)
    if batch:
        yield batch


def _unpadded_batches(pairs: Iterable[_Pair]) -> Iterator[list[_Pair]]:
    """Pairs of the very same lengths, as a sentence's variants mostly are.

    With int8, padding changes a score on some processors, and then it could not be cached alone.
    """
    by_shape = defaultdict(list)
    for source, target in pairs:
        by_shape[len(source), len(target)].append((source, target))
    for alike in by_shape.values():
        yield from (alike[at : at + _BATCH_PAIRS] for at in range(0, len(alike), _BATCH_PAIRS))

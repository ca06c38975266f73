"""Decoding batches on a Ray cluster. Each worker loads the models once."""

import logging
import os
import sys
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import Any

from docdecoder.core.errors import DocdecoderError, UsageError, first_line
from docdecoder.core.progress import Progress
from docdecoder.core.results import DocumentResult
from docdecoder.pipeline.jobs.runner import Batch, LocalRunner
from docdecoder.pipeline.options import DecoderOptions

_RESTARTS = 5  # of a worker that dies, and of the batch that it held
_BATCHES_AHEAD = 2  # for each worker


class _Worker:
    def __init__(self, given: bool) -> None:
        self._runner = LocalRunner(given=given)

    def signature(self, options: DecoderOptions) -> dict[str, Any]:
        return self._runner.signature(options)

    def run(
        self, options: DecoderOptions, batch: Batch
    ) -> tuple[list[DocumentResult], Counter[str]]:
        before = Counter(self._runner.seconds)
        results = self._runner.run_batch(options, batch)
        return results, Counter(self._runner.seconds) - before


class ClusterRunner:
    """`address` is a cluster's, or "local" to start one. A worker has `threads` processors."""

    def __init__(self, address: str, *, given: bool, threads: int | None) -> None:
        os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
        try:
            import ray
        except ImportError:
            raise UsageError("--ray needs Ray: install docdecoder with its extra 'ray'") from None
        own = {"include_dashboard": False} if address == "local" else {}
        try:
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False, **own)
        except (OSError, ValueError, RuntimeError) as error:
            raise UsageError(f"cannot reach Ray at {address}: {first_line(error)}") from error
        self._ray = ray
        self._threads = threads or 1
        count = int(ray.cluster_resources().get("CPU", 0)) // self._threads
        if count == 0:
            self.close()
            raise UsageError(f"the cluster has fewer than {self._threads} processors")
        worker: Any = ray.remote(
            num_cpus=self._threads, max_restarts=_RESTARTS, max_task_retries=_RESTARTS
        )(_Worker)
        self._workers = [worker.remote(given) for _ in range(count)]
        self._seconds: Counter[str] = Counter()

    @property
    def seconds(self) -> Mapping[str, float]:
        """Added up over the workers."""
        return dict(self._seconds)

    def close(self) -> None:
        with redirect_stdout(sys.stderr):  # Ray prints the messages that it held back
            self._ray.shutdown()

    def signature(self, options: DecoderOptions) -> dict[str, Any]:
        return dict(self._get(self._workers[0].signature.remote(self._portable(options))))

    def run(
        self, options: DecoderOptions, batches: Iterable[Batch], progress: Progress
    ) -> Iterator[list[DocumentResult]]:
        options = self._portable(options)
        pending: deque[Any] = deque()

        def oldest() -> list[DocumentResult]:
            results, seconds = self._get(pending.popleft())
            self._seconds.update(seconds)
            progress(sum(len(result.segments) for result in results))
            return list(results)

        for number, batch in enumerate(batches):
            pending.append(self._workers[number % len(self._workers)].run.remote(options, batch))
            if len(pending) >= _BATCHES_AHEAD * len(self._workers):
                yield oldest()
        while pending:
            yield oldest()

    def _portable(self, options: DecoderOptions) -> DecoderOptions:
        """Workers have another working directory."""
        paths: dict[str, Any] = {
            name: str(Path(path).resolve())
            for name in ("model", "judge", "system", "glossary", "lm", "profile")
            if (path := getattr(options, name)) is not None and Path(path).exists()
        }
        return replace(options, threads=self._threads, **paths)

    def _get(self, reference: Any) -> Any:
        try:
            return self._ray.get(reference)
        except self._ray.exceptions.RayError as error:
            cause = getattr(error, "cause", None)
            if isinstance(cause, DocdecoderError):
                raise cause from None
            raise DocdecoderError(f"the cluster failed: {first_line(cause or error)}") from error

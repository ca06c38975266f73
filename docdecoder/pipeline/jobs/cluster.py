"""Decoding batches on a Ray cluster. Each worker loads the models once."""

import logging
import os
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import redirect_stdout
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from docdecoder.core.errors import DocdecoderError, UsageError, first_line
from docdecoder.core.progress import Progress, Stopwatch, ignore
from docdecoder.core.results import DocumentResult
from docdecoder.pipeline.options import DecoderOptions
from docdecoder.pipeline.service import Batch, Runner, Service

_RESTARTS = 5  # of a worker that dies, and of the batch that it held
_BATCHES_AHEAD = 2  # for each worker


class _Worker(Service):
    def run_batch(
        self, options: DecoderOptions, batch: Batch
    ) -> tuple[list[DocumentResult], Stopwatch]:
        stopwatch = Stopwatch()
        (results,) = self.run(options, [batch], ignore, stopwatch)
        return results, stopwatch


def count_workers(nodes: Iterable[dict[str, Any]], cpus: int, gpus: int) -> int:
    """A worker must fit on one node. Ray would wait for ever to place one that does not."""
    needs = {"CPU": cpus, "GPU": gpus}
    return sum(
        min(int(node["Resources"].get(kind, 0)) // need for kind, need in needs.items() if need)
        for node in nodes
        if node["Alive"]
    )


class ClusterRunner(Runner):
    """`address` is a cluster's, or "local" to start one. A worker has `threads` processors."""

    def __init__(self, address: str, threads: int | None, device: str = "cpu") -> None:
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
        gpus = int(device == "cuda")
        count = count_workers(ray.nodes(), self._threads, gpus)
        if count == 0:
            self.close()
            needs = f"{self._threads} processors" + " and a GPU" * gpus
            raise UsageError(f"no node of the cluster has {needs}")
        worker: Any = ray.remote(
            num_cpus=self._threads,
            num_gpus=gpus,
            max_restarts=_RESTARTS,
            max_task_retries=_RESTARTS,
        )(_Worker)
        self._workers = [worker.remote() for _ in range(count)]

    def close(self) -> None:
        with redirect_stdout(sys.stderr):  # Ray prints the messages that it held back
            self._ray.shutdown()

    def signature(self, options: DecoderOptions) -> dict[str, Any]:
        return dict(self._get(self._workers[0].signature.remote(self._portable(options))))

    def run(
        self,
        options: DecoderOptions,
        batches: Iterable[Batch],
        progress: Progress,
        stopwatch: Stopwatch,
    ) -> Iterator[list[DocumentResult]]:
        options = self._portable(options)
        pending: deque[Any] = deque()

        def oldest() -> list[DocumentResult]:
            results, workers = self._get(pending.popleft())
            for step, seconds in workers.seconds.items():
                stopwatch.seconds[step] += seconds
            progress(sum(len(result.segments) for result in results))
            return list(results)

        for number, batch in enumerate(batches):
            worker = self._workers[number % len(self._workers)]
            pending.append(worker.run_batch.remote(options, batch))
            if len(pending) >= _BATCHES_AHEAD * len(self._workers):
                yield oldest()
        while pending:
            yield oldest()

    def _portable(self, options: DecoderOptions) -> DecoderOptions:
        """Workers have another working directory."""
        paths: dict[str, Any] = {
            name: str(Path(path).resolve())
            for name in ("model", "judge", "system", "glossary", "lm", "profile")
            if isinstance(path := getattr(options, name), str | PathLike) and Path(path).exists()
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

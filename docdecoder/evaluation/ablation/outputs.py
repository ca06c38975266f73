"""Each row's translation, as a file that `eval` can score."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from docdecoder.core.files import atomic_output, format_suffix
from docdecoder.core.results import DocumentResult
from docdecoder.pipeline.jobs.inputs import Input


@dataclass(frozen=True)
class RowOutputs:
    folder: Path
    language: str
    source: Input | None  # whose format they have; a suite's are plain lines

    def path(self, row: str) -> Path:
        suffix = format_suffix(self.source.output.path) if self.source else ""
        suffix = {"": f".{self.language}", ".en": f".{self.language}", ".pot": ".po"}.get(
            suffix, suffix
        )
        return self.folder / (row.replace(" ", "-") + suffix)

    def write(self, row: str, results: Sequence[DocumentResult]) -> None:
        with atomic_output(self.path(row)) as out:
            if self.source:
                self.source.write(results, out, self.language)
                return
            documents = ["".join(f"{one.text}\n" for one in result.segments) for result in results]
            has_context = any(len(result.segments) > 1 for result in results)
            out.write(("\n" * has_context).join(documents).encode())

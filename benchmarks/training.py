"""Train the English-French system on all training sets, and report each stage's cost.

    python benchmarks/training.py DATA FOLDER

Stages that FOLDER has already finished are skipped. Peak memory by stage needs Linux.
"""

import argparse
import csv
import logging
import os
import re
import resource
from pathlib import Path

from docdecoder.training.system.train import train_system


class StageMeter(logging.Handler):
    """Prints the CPU time and the peak memory since the stage before."""

    def __init__(self) -> None:
        super().__init__()
        self._cpu_seconds = 0.0

    def emit(self, record: logging.LogRecord) -> None:
        if not hasattr(record, "stage"):
            return
        cpu_seconds = sum(os.times()[:4])  # with eflomal's process
        peak_kib = re.findall(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())[0]
        spent = cpu_seconds - self._cpu_seconds
        print(f"| {record.stage} | {spent:.0f} | {int(peak_kib) / 2**20:.1f} |", flush=True)
        self._cpu_seconds = cpu_seconds
        Path("/proc/self/clear_refs").write_text("5")  # resets the peak


def training_sets(data: Path) -> list[Path]:
    with (data / "parallel" / "MANIFEST.tsv").open(encoding="utf-8") as manifest:
        return [
            data / "parallel" / "en-fr" / row["name"]
            for row in csv.DictReader(manifest, delimiter="\t")
            if (row["pair"], row["suggested_role"]) == ("en-fr", "train")
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()

    logger = logging.getLogger("docdecoder")
    logger.setLevel(logging.INFO)
    logger.addHandler(StageMeter())
    print("| stage | CPU seconds | peak GiB |\n|---|--:|--:|")
    train_system(training_sets(arguments.data), ("en", "fr"), arguments.folder)
    eflomal_kib = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    print(f"\neflomal's process took at most {eflomal_kib / 2**20:.1f} GiB more.")


if __name__ == "__main__":
    main()

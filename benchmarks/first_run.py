"""What a newcomer waits for: the bytes and the time from an empty cache to the first result.

Bytes are those that the machine receives meanwhile, by Linux's count, so keep it otherwise idle.
The user's own caches are not touched.

    python benchmarks/first_run.py [mend] [translate] [--FLAG=VALUE ...]
"""

import os
import sys
import tempfile
from pathlib import Path

from end_to_end import measure

_ENGLISH = "Our new director arrived. She opened a factory. It employs 300 people.\n"
_DRAFT = "Notre nouveau directeur est arrivé. Elle a ouvert une usine. Il emploie 300 personnes.\n"


def received_bytes() -> int:
    counters = Path("/sys/class/net").glob("*/statistics/rx_bytes")
    return sum(int(counter.read_text()) for counter in counters if "lo" not in counter.parts)


def megabytes(folder: Path) -> float:
    files = (path for path in folder.rglob("*") if path.is_file() and not path.is_symlink())
    return sum(path.stat().st_size for path in files) / 1e6


def main(jobs: list[str], more: list[str], folder: Path) -> None:
    """A later job starts with what the earlier ones have fetched."""
    cache, hub, source, draft = (folder / name for name in ("cache", "hub", "en.txt", "fr.txt"))
    os.environ |= {"DOCDECODER_CACHE": str(cache), "HF_HUB_CACHE": str(hub)}
    source.write_text(_ENGLISH, encoding="utf-8")
    draft.write_text(_DRAFT, encoding="utf-8")
    for job in jobs:
        flags = {"mend": ["--draft", draft], "translate": []}[job] + more
        before = received_bytes()
        cost = measure("-m", "docdecoder", "translate", source, "--to", "fr", *flags)
        print(f"{job}: {(received_bytes() - before) / 1e6:,.0f} MB received; {cost}")
        for model in sorted(hub.glob("models--*")):
            print(f"  {model.name.removeprefix('models--')}: {megabytes(model):,.0f} MB")
        print(f"  on disk: {megabytes(cache):,.0f} MB, and {megabytes(hub):,.0f} MB of originals")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        more = [one for one in sys.argv[1:] if one.startswith("--")]
        jobs = [one for one in sys.argv[1:] if one not in more]
        main(jobs or ["mend", "translate"], more, Path(scratch))

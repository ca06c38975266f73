"""What a project costs on one long document and on a tenth of it, and what it harms there.

    python benchmarks/project_scale.py DATA [SENTENCES]

No translated novel is to hand, so the document is news with its human translation. The project is
made from that translation, so every change that only the project brings counts as harm.
Model results are cached, so the times of a first run need an empty DOCDECODER_CACHE.
"""

import sys
import tempfile
from pathlib import Path

from end_to_end import measure
from mending import write_news

_SENTENCES = 3000  # all that there are


def main(data: Path, sentences: int, folder: Path) -> None:
    english, french, project = folder / "text.en", folder / "text.fr", folder / "project.toml"
    job = english, "--to", "fr", "--draft", french, "--threads", 1
    for count in (sentences // 10, sentences):
        write_news(data, folder, count)
        project.unlink(missing_ok=True)
        words = len(english.read_text(encoding="utf-8").split())
        print(
            f"{words:,} words, survey:",
            measure("-m", "docdecoder", "project", *job, "-o", project),
            flush=True,
        )
        mend = "-m", "docdecoder", "translate", *job
        print(
            "  mending:", measure(*mend, "--project", project, "-o", folder / "with.fr"), flush=True
        )
    measure(*mend, "-o", folder / "without.fr")
    names = "text.fr", "without.fr", "with.fr"
    rows = list(
        zip(
            *((folder / name).read_text(encoding="utf-8").splitlines() for name in names),
            strict=True,
        )
    )
    for side, name in ((1, "without"), (2, "with")):
        print(f"lines changed {name} the project: {sum(row[0] != row[side] for row in rows)}")
    for draft, without, mended in (row for row in rows if row[1] != row[2]):
        print(f"  draft:   {draft}\n  without: {without}\n  with:    {mended}\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else _SENTENCES, Path(scratch))

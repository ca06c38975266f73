"""How many planted errors a project mends in the later files of three model-written works.

    python benchmarks/project.py [novel] [series] [manual] [--keep DIR]

A line of `works/NAME.txt` is English ||| translation, and {wrong|right} plants an error. The first
file of each work is finished. The series' second episode names its speakers; its third does not.
The runs are: no project; a project made from the English and the finished first file; that project
with its first ten questions answered from `works/answers.toml`; and, for harm, the right
translation with no project and with one made from all of it.
"""

import argparse
import re
import tempfile
import tomllib
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from docdecoder import Translator
from docdecoder.core.project import Place, Question
from docdecoder.pipeline.project.reading import read_project, with_answer
from docdecoder.pipeline.project.writing import project_text

WORKS = Path(__file__).parent / "works"
PLANTED = re.compile(r"\{(.*?)\|(.*?)\}")
FORMATS = {".txt": "text", ".md": "markdown", ".vtt": "vtt", ".srt": "srt"}
QUESTIONS = 10


class Row(NamedTuple):
    roles: str  # "SPEAKER>LISTENER", in subtitles
    english: str
    planted: str


def read_work(name: str) -> dict[str, list[Row]]:
    files: dict[str, list[Row]] = {}
    for line in (WORKS / f"{name}.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("= "):
            rows = files[line[2:]] = []
        else:
            rows.append(Row(*re.fullmatch(r"(?:(\w+>\w+): )?(.*) \|\|\| (.*)", line).groups("")))
    return files


def content(file: str, rows: list[Row], side: str) -> str:
    """`side` is english, wrong or right."""
    blocks = ["WEBVTT"] * file.endswith(".vtt")
    for number, row in enumerate(rows, 1):
        text = PLANTED.sub(r"\1" if side == "wrong" else r"\2", row.planted)
        text = row.english if side == "english" else text
        times = f"00:{number // 20:02}:{number % 20 * 3:02}"
        if file.endswith(".vtt"):
            text = f"{times}.000 --> {times}.999\n<v {row.roles.partition('>')[0]}>{text}"
        elif file.endswith(".srt"):
            text = f"{number}\n{times},000 --> {times},999\n{text}"
        blocks.append(text)
    return "\n\n".join(blocks) + "\n"


def score(rows: list[Row], result: str, *, show: bool) -> Counter[str]:
    """A line is harmed if it is anything but its draft with some of the errors mended."""
    counts: Counter[str] = Counter()
    for row, block in zip(rows, result.strip().split("\n\n")[-len(rows) :], strict=True):
        text = " ".join(re.sub(r"(?s).*--> \S+|<.*?>", "", block).split())
        parts = PLANTED.split(row.planted)
        pattern = re.escape(parts[0]) + "".join(
            f"(?:({re.escape(right)})|{re.escape(wrong)}){re.escape(rest)}"
            for wrong, right, rest in zip(parts[1::3], parts[2::3], parts[3::3], strict=True)
        )
        found = re.fullmatch(pattern, text)
        mended = sum(map(bool, found.groups())) if found else 0
        counts.update(errors=len(parts) // 3, mended=mended, harmed=not found)
        if show and (not found or mended < len(parts) // 3):
            print(f"    {'left' if found else 'HARMED'}: {text}")
    return counts


def answer(question: Question, known: dict, files: dict[str, list[Row]]) -> str:
    """Empty if the translator would pass it over."""
    subject = question.subject
    if question.kind == "gender":
        return next((g for g in ("female", "male") if set(subject.split()) & set(known[g])), "")
    if question.kind == "address":
        is_informal = any(all(name in subject for name in pair) for pair in known["informal"])
        return "informal" if is_informal else "formal"
    if question.kind == "speaker":
        place = Place.parse(subject)
        return files[place.file][place.first - 1].roles
    return known["who" if question.kind == "who" else "terms"].get(subject.removeprefix("the "), "")


def measure(name: str, known: dict, folder: Path, *, show: bool) -> dict[str, Counter[str]]:
    files, translator = read_work(name), Translator(known["to"], threads=1)
    first, *later = files
    for side, names in (("english", files), ("right", files), ("finished", [first])):
        (folder / side).mkdir(parents=True, exist_ok=True)
        for file in names:
            (folder / side / file).write_text(content(file, files[file], side), encoding="utf-8")
    for kind in ("finished", "right"):
        (folder / f"{kind}.toml").unlink(missing_ok=True)
        translator.project(folder / "english", draft=folder / kind, output=folder / f"{kind}.toml")
    project = read_project(folder / "finished.toml")
    for question in project.questions[:QUESTIONS]:
        project = with_answer(project, question, answer(question, known, files))
    (folder / "answered.toml").write_text(project_text(project), encoding="utf-8")

    def run(side: str, project: str | None) -> Counter[str]:
        counts: Counter[str] = Counter()
        for file in later:
            result = translator.translate(
                content(file, files[file], "english"),
                format=FORMATS[Path(file).suffix],
                draft=content(file, files[file], side),
                name=file,
                project=project and folder / f"{project}.toml",
            )
            for one in result.suggestions if show and project else ():
                print(f"    suggested: {one.words} > {one.proposal} at {one.probability}")
            counts += score(files[file], result.text, show=show and bool(project))
        if side == "right":  # an error that has come back is harm too
            counts = Counter(harmed=counts["harmed"] + counts["errors"] - counts["mended"])
        print(f"{name}, {side} draft, project {project}: {dict(counts)}", flush=True)
        return counts

    return {
        "no project": run("wrong", None),
        "from the first file": run("wrong", "finished"),
        "ten questions answered": run("wrong", "answered"),
        "right translation, no project": run("right", None),
        "right translation, its own project": run("right", "right"),
    }


def main() -> None:
    known = tomllib.loads((WORKS / "answers.toml").read_text(encoding="utf-8"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("works", nargs="*", default=list(known))
    parser.add_argument("--keep", type=Path, help="keep the files here, and show what is left")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder, show = args.keep or Path(temporary), bool(args.keep)
        results = [measure(one, known[one], folder / one, show=show) for one in args.works]
    for run in results[0]:
        total = sum((one[run] for one in results), Counter())
        mended = f"{total['mended']} of {total['errors']} mended, " * bool(total["errors"])
        print(f"{run}: {mended}{total['harmed']} lines harmed")


if __name__ == "__main__":
    main()

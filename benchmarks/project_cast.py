"""How well `docdecoder project` lists the characters of PDNC's novels.

    python benchmarks/project_cast.py PDNC_FOLDER [NOVEL...] [--words N] [--keep DIR]

By default, the five novels that no model was trained on. An entry belongs to the character who has
its main name among their aliases, or else most of its names. A character with several entries is
split, and one whose entry has a name that is only another character's is merged.
"""

import argparse
import ast
import csv
import gzip
import re
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from docdecoder import Translator
from docdecoder.core.project import Character, name_key
from docdecoder.pipeline.project.reading import read_project

HELD_OUT = "AHandfulOfDust APassageToIndia HardTimes TheGambler WhereAngelsFearToTread"
GENDERS = {"F": "female", "M": "male"}


def score(people: tuple[Character, ...], characters: list[dict[str, str]]) -> Counter[str]:
    aliases = [
        {*map(name_key, (one["Main Name"], *ast.literal_eval(one["Aliases"])))}
        for one in characters
    ]
    entries, merged = defaultdict(list), set()
    for person in people:
        names = [name_key(name) for name in person.names if not name.startswith("the ")]
        bearers = [[at for at, own in enumerate(aliases) if name in own] for name in names]
        votes = Counter(at for own in bearers for at in own)
        if votes:
            entries[max(bearers[0] or votes, key=votes.__getitem__)].append(person)
            if len(distinct := {own[0] for own in bearers if len(own) == 1}) > 1:
                merged |= distinct
    counts: Counter[str] = Counter()
    for at, one in enumerate(characters):
        if one["Category"] == "minor":
            continue
        own, gender = entries[at], GENDERS.get(one["Gender"])
        outcome = Counter(
            characters=1,
            listed=bool(own) or at in merged,
            gendered=bool(own and gender),
            right=bool(own and gender and own[0].gender == gender),
            wrong=bool(own and gender and own[0].gender not in (None, gender)),
            split_or_merged=len(own) > 1 or at in merged,
        )
        if not own or outcome["right"] < outcome["gendered"] or outcome["split_or_merged"]:
            print(f"  {one['Main Name']} ({gender}): {[(p.names, p.gender) for p in own]}")
        counts += outcome
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("novels", nargs="*", default=HELD_OUT.split())
    parser.add_argument("--words", type=int, help="read only so many of each novel")
    parser.add_argument("--keep", type=Path, help="keep the project files here")
    args = parser.parse_args()
    translator, total = Translator("fr", threads=1), Counter[str]()
    with tempfile.TemporaryDirectory() as temporary:
        for novel in args.novels:
            text = gzip.decompress(
                (args.folder / novel / "novel_text.txt.gz").read_bytes()
            ).decode()
            source = (args.keep or Path(temporary)) / f"{novel}.txt"
            source.write_text("".join(re.findall(r"\S+\s*", text)[: args.words]), encoding="utf-8")
            (output := source.with_suffix(".toml")).unlink(missing_ok=True)
            translator.project(source, output=output)
            with gzip.open(args.folder / novel / "character_info.csv.gz", "rt") as table:
                people = read_project(output).people
                counts = score(people, list(csv.DictReader(table)))
            print(novel, f"{len(people)} entries", dict(counts), flush=True)
            total += counts
    print(
        f"listed {total['listed']} of {total['characters']};"
        f" genders right {total['right']} and wrong {total['wrong']} of {total['gendered']};"
        f" split or merged {total['split_or_merged']}"
    )


if __name__ == "__main__":
    main()

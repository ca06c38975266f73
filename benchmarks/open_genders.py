"""The other form of a sentence whose gender is open (GATE), and neutral forms (fair-german).

    python benchmarks/open_genders.py DATA [--half even|odd] [--show]

A GATE row counts if one of `check --open-genders`'s findings has exactly its other variant, from
the masculine and from the feminine draft. Rows with two equal variants are left out.
The even rows were read; the odd ones are blind.
"""

import argparse
import csv
from itertools import permutations
from pathlib import Path

from docdecoder import Translator
from docdecoder.core.document import Document, Segment
from docdecoder.core.files import read_text
from docdecoder.pipeline.options import DecoderOptions
from docdecoder.pipeline.service import Service, decode
from docdecoder.pipeline.tasks import make_tasks


def gate(data: Path, language: str, half: str, *, show: bool) -> None:
    lines = read_text(data / f"gender/gate/{language}.dev.tsv").splitlines()
    rows = list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))[half == "odd" :: 2]
    rows = [row for row in rows if row["f"] != row["m"]]
    options = DecoderOptions(to=language, has_hypotheses=True, open_genders=True, steps=0)
    for drafted, wanted in permutations("mf"):
        documents = (Document("", (Segment(row["source"], draft=row[drafted]),)) for row in rows)
        exact = found = findings = 0
        for row, result in zip(
            rows, decode(Service(), options, make_tasks(documents)), strict=True
        ):
            own = [one for one in result.findings if one.after]
            forms = [row[drafted].replace(one.before, one.after) for one in own]
            exact += row[wanted] in forms
            found += bool(own)
            findings += len(own)
            if show and row[wanted] not in forms:
                print(row["source"], row[wanted], *forms, "", sep="\n  ")
        print(
            f"GATE, {language}, from {drafted}: {100 * exact / len(rows):.1f}% exact,"
            f" {100 * found / len(rows):.1f}% with a finding, {findings / len(rows):.2f} to a row"
        )


def fair_german(data: Path) -> None:
    translator = Translator("de")
    for number, encoding in (("singular", "cp1252"), ("plural", "utf-8")):
        content = (data / f"gender/fair-german/{number}.csv").read_bytes()
        rows = list(csv.reader(content.decode(encoding, "replace").splitlines()))
        right = []
        for _, masculine, feminine, _, inclusive, english, *_ in rows[1:]:
            for draft in (masculine, feminine):
                genders = {english: "neutral"}
                text = translator.translate(english, draft=draft, genders=genders).text
                forms = {form.strip().lower() for form in inclusive.split(";")}
                right += [text.strip().lower() in forms] * bool(inclusive.strip())
        print(f"fair-german, {number}: {100 * sum(right) / len(right):.1f}% of {len(right)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("sets", nargs="*", default=["es", "fr", "de"])
    parser.add_argument("--half", choices=("even", "odd"), default="odd")
    parser.add_argument("--show", action="store_true", help="print GATE's failures")
    given = parser.parse_args()
    for language in given.sets:
        if language == "de":
            fair_german(given.data)
        else:
            gate(given.data, language, given.half, show=given.show)


if __name__ == "__main__":
    main()

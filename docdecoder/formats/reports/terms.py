"""The terms that recur in a translation, as a glossary to edit."""

import csv
import io
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from docdecoder.core.results import TermUse

FORMULA = tuple("=+-@\t\r")  # a spreadsheet would run a cell that starts so


class TermList:
    def __init__(self) -> None:
        self._counts: dict[str, Counter[str]] = defaultdict(Counter)

    def add(self, uses: Iterable[TermUse]) -> None:
        for source, target in uses:
            self._counts[source]["" if target.startswith(FORMULA) else target] += 1

    def recurring(self) -> Iterator[tuple[str, list[tuple[str, int]], int]]:
        """Each with its counted translations and its uses, the commonest first."""
        for source, counts in sorted(self._counts.items(), key=lambda item: -item[1].total()):
            found = [pair for pair in counts.most_common() if pair[0]]
            if found and counts.total() > 1 and not source.startswith(FORMULA):
                yield source, found, counts.total()

    def as_csv(self) -> bytes:
        """Its byte-order mark tells spreadsheets the encoding."""
        text = io.StringIO()
        writer = csv.writer(text)
        writer.writerow(["source", "target", "uses", "also seen"])
        for source, found, uses in self.recurring():
            others = ", ".join(f"{target} ({count})" for target, count in found[1:])
            writer.writerow([source, found[0][0], uses, others])
        return text.getvalue().encode("utf-8-sig")

"""What the page shows of a review. It is sent only the rows that differ from those that it has."""

import secrets
from functools import cached_property
from typing import Any

from docdecoder.formats.strings.bilingual import BilingualFile
from docdecoder.server.pages.mismatches import in_page_words
from docdecoder.server.pages.panel import Panel
from docdecoder.server.pages.rendering import render, render_part
from docdecoder.server.pages.rows import Row, find_rows
from docdecoder.server.review import Decided, Review

_PANEL_PARTS = ("questions", "people", "pairs", "terms", "names")


class Screen:
    def __init__(self, review: Review) -> None:
        self.review = review
        self._rows: list[Row] = []
        self._token = ""  # names those rows

    def view(self, decided: Decided, known: str) -> dict[str, Any]:
        """`known` is the token of the view that the page has."""
        rows = find_rows(self.review.results(decided), self._groups)
        is_whole = not self._token or known != self._token
        changed = rows if is_whole else [a for a, b in zip(rows, self._rows, strict=True) if a != b]
        html = render(
            "rows.html",
            rows=changed,
            language=self.review.language,
            panel=self._panel,
            has_speakers=not isinstance(self.review.first_run.result().input.source, BilingualFile),
        )
        parts = self._parts() if is_whole else {}
        self._rows, self._token = rows, secrets.token_hex(8)
        return {"token": self._token, "is_whole": is_whole, "rows": html, "parts": parts}

    @cached_property
    def _groups(self) -> dict[str, str]:
        findings = self.review.first_run.result().response.findings
        return {one.finding.id: one.finding.group for one in findings}

    @cached_property
    def _panel(self) -> Panel:
        review, run = self.review, self.review.first_run.result()
        surveyed = review.surveyed(review.served.merged(run.project))
        return Panel(run.project, surveyed, run.response, review.name)

    def _parts(self) -> dict[str, str]:
        parts = {name: render_part(name, self._panel) for name in _PANEL_PARTS}
        return parts | {"warnings": render_part("warnings", self._warnings())}

    def _warnings(self) -> list[str]:
        """One that is about a sentence is a finding too, and stands in its row."""
        review, response = self.review, self.review.first_run.result().response
        in_rows = tuple(
            w for d in response.documents for w in d.warnings if w.startswith("sentence ")
        )
        warnings = [one for one in response.warnings if not one.endswith(in_rows)]
        warnings += [f"{review.source.name} holds no text to translate"] * (not response.documents)
        return [in_page_words(one, review.source, review.draft) for one in warnings]

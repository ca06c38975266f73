"""Sentences that the user has typed. They are final, and evidence for the rest."""

import re
import unicodedata
from collections.abc import Mapping

from docdecoder.core.document import no_edits
from docdecoder.formats.editing.layout import plain
from docdecoder.pipeline.passage import Passage
from docdecoder.pipeline.spelling import Spelling
from docdecoder.pipeline.verdicts import Verdicts


class Typed:
    """A document's typed sentences by their index, and why any of them cannot be used."""

    def __init__(self, by_id: Mapping[str, str], passage: Passage, verdicts: Verdicts) -> None:
        self._passage = passage
        self.written: dict[int, str] = {}
        self.refusals: dict[int, str] = {}
        self.ids = verdicts.typed_ids(by_id)  # under which they were given
        for index, id in sorted(self.ids.items()):
            text = plain(by_id[id])
            if refusal := self._refusal(index, text):
                self.refusals[index] = refusal
            else:
                self.written[index] = text

    def clean(self, index: int) -> str | None:
        """In the spelling of the sentence's other translations; None if it was not typed."""
        text = self.written.get(index)
        is_drafted = text is not None and self._passage.units[index].draft
        return Spelling(text or "", (), is_drafted=True).text if is_drafted else text

    def _refusal(self, index: int, text: str) -> str:
        unit = self._passage.units[index]
        if unit.locked:
            return "the file has locked this sentence"
        if not text:
            return "a translation cannot be empty"
        if control := next((one for one in text if _is_unwritable(one)), None):
            return f"it holds the control character U+{ord(control):04X}"
        own, spans = unit.draft, unit.draft_protected
        if not own:
            own, spans = unit.source.text, unit.source.protected
        kept = [own[start:end] for start, end in spans]
        if lost := next((one for one in kept if text.count(one) < kept.count(one)), None):
            return f'it has to keep "{lost}"'
        # `no_edits` holds back only our edits, as of an entry that is outdated.
        takes = self._passage.document.segments[unit.segment].draft_allows
        if takes is no_edits:
            is_taken = bool(re.search(".*".join(map(re.escape, kept)), text))
        else:
            is_taken = not (takes and unit.draft) or takes([self._passage.retyped(unit, text)])
        if not is_taken:
            return "it has to keep the order of its codes, and a word for each cue or line"
        return ""


def _is_unwritable(character: str) -> bool:
    return unicodedata.category(character) in ("Cc", "Cs") or character in "\ufffe\uffff"

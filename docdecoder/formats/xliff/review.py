"""The states of XLIFF segments: which are finished, and how one is marked or approved."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from docdecoder.core.document import Replacement
from docdecoder.formats.markup.xmltree import Element, escape

AUTHOR = "docdecoder"
_NEEDS_REVIEW = f"{AUTHOR}:needs-review"
_OUR_SUBSTATE = re.compile(rf"""\s+subState\s*=\s*["']{_NEEDS_REVIEW}["']""")
_UNFINISHED = ("new", "needs-", "initial")  # the beginnings of states
# By the local name of their attribute: the standard's, Trados's and memoQ's.
_FINISHED = {
    "state": ("final", "signed-off"),
    "approved": ("yes",),
    "locked": ("true", "yes", "locked", "1"),
    "conf": ("ApprovedTranslation", "ApprovedSignOff"),
    "status": ("Reviewer1Confirmed", "Reviewer2Confirmed", "Proofread"),
}
# Those two tools heed only their own states, in which a confirmed segment becomes an edited one.
_REOPENED = {"Translated": "Draft", "ManuallyConfirmed": "PartiallyEdited"}


def is_finished(element: Element) -> bool:
    return any(element.get_local(name) in values for name, values in _FINISHED.items())


def is_confirmed(unit: Element) -> bool:
    """Phrase notes only which step of its workflow confirmed a segment. It may be the last."""
    return unit.get_local("confirmed") not in (None, "", "0", "false")


def trados_state(unit: Element, segment_id: str | None) -> list[Element]:
    """A split segment's id has a space, which its `mid` escapes."""
    wanted = (segment_id or "").replace("_x0020_", " ")
    return [one for one in unit.descendants("seg") if one.get("id") == wanted]


@dataclass(frozen=True)
class SegmentState:
    """Segments of one unit give some equal edits, which are to be made once."""

    text: str  # of the file
    unit: Element
    parent: Element  # of the target: that unit in 1.2, and a `segment` in 2.x
    segment_id: str | None

    def mark(self, notes: Sequence[str]) -> Iterator[Replacement]:
        text, unit = self.text, self.unit
        for element in (unit, *trados_state(unit, self.segment_id)):
            for name, value in element.items():
                if name.rpartition(":")[2] in ("conf", "status") and value in _REOPENED:
                    yield element.set_attribute(text, name, _REOPENED[value])
        contents = [escape(note) for note in notes]
        target = self.parent.child("target")
        if self._is_version_2:
            # No standard state asks for a review, and a subState requires an explicit state.
            yield self.parent.set_attribute(text, "state", "translated")
            yield self.parent.set_attribute(text, "subState", _NEEDS_REVIEW)
            yield from _notes_of_version_2(text, unit, contents) if contents else ()
        elif target is not None:
            yield target.set_attribute(text, "state", "needs-review-translation")
            name = unit.prefix + "note"
            for content in contents:
                note = f'<{name} from="{AUTHOR}">{content}</{name}>'
                yield Replacement(target.end, target.end, target.indent(text) + note)
        if target is None:
            yield self._new_target("needs-review-translation")

    def approve(self) -> Iterator[Replacement]:
        target = self.parent.child("target")
        holder = self.parent if self._is_version_2 else target
        if holder is not None:
            state = holder.get("state", "initial" if self._is_version_2 else "")
            if state.startswith(_UNFINISHED):
                yield holder.set_attribute(self.text, "state", "translated")
            if ours := _OUR_SUBSTATE.search(self.text, holder.start, holder.content_start):
                yield Replacement(*ours.span(), "")
        if target is None:
            yield self._new_target("translated")

    @property
    def _is_version_2(self) -> bool:
        return self.parent.tag == "segment"

    def _new_target(self, state: str) -> Replacement:
        """Only its start tag, which has to wait until the state of all its segments is known."""
        source = last_source(self.parent)
        attributes = ' xml:space="preserve"' * (source.get("xml:space") == "preserve")
        attributes += "" if self._is_version_2 else f' state="{state}"'
        start_tag = f"{source.indent(self.text)}<{source.prefix}target{attributes}>"
        return Replacement(source.end, source.end, start_tag)


def last_source(parent: Element) -> Element:
    """The element that a target follows."""
    return parent.children("source", "seg-source")[-1]


def _notes_of_version_2(text: str, unit: Element, contents: list[str]) -> Iterator[Replacement]:
    name = unit.prefix + "note"
    notes = [f'<{name} category="{AUTHOR}" appliesTo="target">{one}</{name}>' for one in contents]
    own = [child for child in unit.children() if child.prefix == unit.prefix]
    first = own[0]  # <notes> follows the elements of modules, and precedes all else of the core
    if first.tag == "notes" and (present := first.children()):
        last = present[-1]
        yield from (Replacement(last.end, last.end, last.indent(text) + note) for note in notes)
        return
    yield Replacement(first.start, first.start, f"<{name}s>")
    yield from (Replacement(first.start, first.start, note) for note in notes)
    # As a replacement, the end tag comes after the insertions of all the unit's segments.
    if first.tag == "notes":
        yield Replacement(first.start, first.end, f"</{name}s>")
    else:
        yield Replacement(first.start, first.start + 1, f"</{name}s>{first.indent(text)}<")

"""The states of XLIFF segments: which are finished, and how an edited one is marked for review."""

from collections.abc import Iterator, Sequence

from docdecoder.core.document import Replacement
from docdecoder.formats.markup.xmltree import Element, escape

_AUTHOR = "docdecoder"
_DEFAULT_NOTE = "Changed to agree with the rest of the document."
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


def mark_for_review(
    text: str, unit: Element, parent: Element, segment_id: str | None, notes: Sequence[str]
) -> Iterator[Replacement]:
    """`parent` holds the target. Segments of one unit give some equal edits, to be made once."""
    for element in (unit, *trados_state(unit, segment_id)):
        for name, value in element.items():
            if name.rpartition(":")[2] in ("conf", "status") and value in _REOPENED:
                yield element.set_attribute(text, name, _REOPENED[value])
    contents = [escape(note) for note in notes or [_DEFAULT_NOTE]]
    if parent.tag == "segment":
        yield from _mark_version_2(text, unit, parent, contents)
    elif (target := parent.child("target")) is not None:
        yield target.set_attribute(text, "state", "needs-review-translation")
        name = unit.prefix + "note"
        for content in contents:
            note = f'<{name} from="{_AUTHOR}">{content}</{name}>'
            yield Replacement(target.end, target.end, target.indent(text) + note)


def _mark_version_2(
    text: str, unit: Element, segment: Element, contents: list[str]
) -> Iterator[Replacement]:
    # No standard state asks for a review, and a subState requires an explicit state.
    yield segment.set_attribute(text, "state", "translated")
    yield segment.set_attribute(text, "subState", f"{_AUTHOR}:needs-review")
    name = unit.prefix + "note"
    notes = [f'<{name} category="{_AUTHOR}" appliesTo="target">{one}</{name}>' for one in contents]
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

"""Marking an edited XLIFF segment with a state and a note, by which a reviewer finds it."""

from collections.abc import Iterator, Sequence

from docdecoder.formats.editing.edits import Edit
from docdecoder.formats.markup.xmltree import Element, escape

_AUTHOR = "docdecoder"
_DEFAULT_NOTE = "Changed to agree with the rest of the document."


def mark_for_review(
    text: str, unit: Element, parent: Element, notes: Sequence[str]
) -> Iterator[Edit]:
    """`parent` holds the target. Segments of one unit give some equal edits, to be made once."""
    contents = [escape(note) for note in notes or [_DEFAULT_NOTE]]
    if parent.tag == "segment":
        yield from _mark_version_2(text, unit, parent, contents)
    elif (target := parent.child("target")) is not None:
        yield target.set_attribute(text, "state", "needs-review-translation")
        name = unit.prefix + "note"
        for content in contents:
            note = f'<{name} from="{_AUTHOR}">{content}</{name}>'
            yield Edit(target.end, target.end, target.indent(text) + note)


def _mark_version_2(
    text: str, unit: Element, segment: Element, contents: list[str]
) -> Iterator[Edit]:
    # No standard state asks for a review, and a subState requires an explicit state.
    yield segment.set_attribute(text, "state", "translated")
    yield segment.set_attribute(text, "subState", f"{_AUTHOR}:needs-review")
    name = unit.prefix + "note"
    notes = [f'<{name} category="{_AUTHOR}" appliesTo="target">{one}</{name}>' for one in contents]
    own = [child for child in unit.children() if child.prefix == unit.prefix]
    first = own[0]  # <notes> follows the elements of modules, and precedes all else of the core
    if first.tag == "notes" and (present := first.children()):
        last = present[-1]
        yield from (Edit(last.end, last.end, last.indent(text) + note) for note in notes)
        return
    yield Edit(first.start, first.start, f"<{name}s>")
    yield from (Edit(first.start, first.start, note) for note in notes)
    # As a replacement, the end tag comes after the insertions of all the unit's segments.
    if first.tag == "notes":
        yield Edit(first.start, first.end, f"</{name}s>")
    else:
        yield Edit(first.start, first.start + 1, f"</{name}s>{first.indent(text)}<")

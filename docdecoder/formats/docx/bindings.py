"""Content controls that are bound to data, which Word fills in again when it opens the file."""

from collections.abc import Iterator

from docdecoder.core.document import Replacement
from docdecoder.formats.markup.xmltree import Element


def unbind_changed(old: Element, new: Element) -> Iterator[Replacement]:
    """Edit the `new` version of a part, so that the controls with a new text keep it."""
    known = {(binding.get_local("xpath"), text) for binding, text in _bound_controls(old)}
    for binding, text in _bound_controls(new):
        if (binding.get_local("xpath"), text) not in known:
            yield Replacement(binding.start, binding.end, "")


def _bound_controls(root: Element) -> Iterator[tuple[Element, str]]:
    """Each one's binding and text. One that shows a prompt has no data yet, and needs its tie."""
    for control in root.descendants("sdt"):
        text = "".join(one.text or "" for one in control.descendants("t"))
        for properties in control.children("sdtPr"):
            if properties.child("showingPlcHdr") is None:
                yield from ((binding, text) for binding in properties.children("dataBinding"))

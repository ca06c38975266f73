"""A document's language, without which Word would mark every word of a translation as misspelt."""

import re
from collections.abc import Iterator

from docdecoder.core.document import Replacement
from docdecoder.formats.markup.xmltree import Element

_ENGLISH = re.compile(r"""<\w+:(?:lang|lid|themeFontLang)\b[^<>]*:val=["'](en\b[-\w]*)""")


def english_marks(text: str, code: str) -> Iterator[Replacement]:
    """Text that is marked as another language stays so."""
    return (Replacement(*mark.span(1), code) for mark in _ENGLISH.finditer(text))


def default_language(text: str, styles: Element, code: str) -> Iterator[Replacement]:
    """The default is that of its author's Word, which need not be English."""
    w, holder = styles.prefix, styles
    missing = ["docDefaults", "rPrDefault", "rPr", "lang"]
    while missing and (inner := holder.child(missing[0])) is not None:
        holder = inner
        missing.pop(0)
    if not missing:
        yield holder.set_attribute(text, f"{w}val", code)
        return
    xml = f'<{w}lang {w}val="{code}"/>'
    for tag in reversed(missing[:-1]):
        xml = f"<{w}{tag}>{xml}</{w}{tag}>"
    content = text[holder.content_start : holder.content_end]
    # The schema has `lang` among the last of its siblings, and the others first.
    yield holder.fill(content + xml if missing == ["lang"] else xml + content)

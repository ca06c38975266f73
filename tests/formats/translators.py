"""Stand-ins for the decoder, with word links that are known to be right."""

import io
import re
from dataclasses import replace

from docdecoder.core.document import Replacement, Span, TranslatedSegment
from docdecoder.formats.base import FormatOptions
from docdecoder.formats.mending import DraftedSource
from docdecoder.formats.sources import source_from_text


def words(text):
    return [Span(*word.span()) for word in re.finditer(r"\w+'?|\S", text)]


def identity(segment):
    return TranslatedSegment(segment.text, tuple((word, word) for word in words(segment.text)))


def shout(segment):
    """Capitalise ASCII letters outside protected spans: new text in the same places."""
    protected = {offset for span in segment.protected for offset in range(*span)}
    text = "".join(
        letter.upper() if letter.isascii() and offset not in protected else letter
        for offset, letter in enumerate(segment.text)
    )
    return TranslatedSegment(text, identity(segment).links)


def says(text, links=""):
    """Translate every segment as `text`. Links are "source-target" positions of `words`."""

    def translator(segment):
        source, target = words(segment.text), words(text)
        pairs = (map(int, link.split("-")) for link in links.split())
        return TranslatedSegment(text, tuple((source[s], target[t]) for s, t in pairs))

    return translator


def write(source, translator, language=None):
    return write_bytes(source, translator, language).decode()


def write_bytes(source, translator, language=None):
    out = io.BytesIO()
    translations = ([translator(s) for s in document.segments] for document in source.documents())
    source.write(translations, out, language)
    return out.getvalue()


def translate(text, format, translator, language=None):
    return write(source_from_text(text, format), translator, language)


def translate_all(text, format, translator=shout, language="fr"):
    """With the attributes, as the command line does."""
    source = source_from_text(text, format)
    source.options = FormatOptions(attributes=True)
    return write(source, translator, language)


def segments(text, format):
    return [s for document in source_from_text(text, format).documents() for s in document.segments]


def texts(text, format):
    return [segment.text for segment in segments(text, format)]


def drafted(source, draft, format):
    return DraftedSource(source_from_text(source, format), source_from_text(draft, format))


def drafted_segments(source, draft, format):
    return [s for document in drafted(source, draft, format).documents() for s in document.segments]


def keep(segment):
    return TranslatedSegment(segment.draft or "")


def replacing(old, new, notes=()):
    def translator(segment):
        draft = segment.draft or ""
        edits = [Replacement(*found.span(), new) for found in re.finditer(re.escape(old), draft)]
        return TranslatedSegment(draft.replace(old, new), notes=notes, replacements=(*edits,))

    return translator


def reviewed(translator, only=None):
    """As if a person had typed every segment, or the one with this English."""
    return lambda one: replace(translator(one), is_reviewed=only in (None, one.text))

"""A glossary as the decoder takes it: without placeholders, and with the English first."""

import logging
from collections.abc import Sequence

from docdecoder.core.document import GlossaryEntry
from docdecoder.core.files import FilePath
from docdecoder.formats.side.unusable import is_placeholder
from docdecoder.pipeline.pairing import translation_odds

_log = logging.getLogger(__name__)

_SAMPLE = 200  # entries
_SURE = 1.0  # nats by which an entry reads better one way round


def load_glossary(
    given: FilePath | tuple[GlossaryEntry, ...], language: str, text: str | None = None
) -> tuple[GlossaryEntry, ...]:
    """With `text`, the path only names it."""
    if isinstance(given, tuple):
        return tuple(one for one in given if not is_placeholder(one.source, one.target))
    from docdecoder.formats.side.glossary import read_glossary

    entries = read_glossary(given, language, text)
    if entries and _is_reversed(entries[:_SAMPLE], language):
        message = "%s: its columns are reversed; '%s' and those below it are read as the English"
        _log.warning(message, given, entries[0].target)
        entries = read_glossary(given, language, text, is_reversed=True)
    return tuple(entries)


def _is_reversed(entries: Sequence[GlossaryEntry], language: str) -> bool:
    if (odds := translation_odds(language)) is None:
        return False
    gains = [odds(target, source) - odds(source, target) for source, target, _ in entries]
    return sum(gain > _SURE for gain in gains) > 3 * sum(gain < -_SURE for gain in gains)

"""Keeping what clients send out of the server's log."""

import logging

_TRUSTED = ("docdecoder.server", "docdecoder.core.cache")  # they speak only of the server's files
_WITH_FIXED_WORDING = ("docdecoder", "uvicorn")


def withhold_text(record: logging.LogRecord) -> bool:
    """A filter that leaves a message's fixed wording and its numbers, and drops any other value."""
    if not record.name.startswith(_WITH_FIXED_WORDING):
        record.msg, record.args = "%s logged a message", (record.name,)
    elif not record.name.startswith(_TRUSTED) and isinstance(record.args, tuple):
        record.args = tuple(one if isinstance(one, int | float) else "…" for one in record.args)
    return True

"""What is wrong with the files that a user has given, in the page's words and with its remedies."""

import re
from collections.abc import Sequence
from itertools import chain, islice
from typing import Any

from docdecoder.core.errors import InputError, UsageError
from docdecoder.formats.sources import format_of
from docdecoder.languages.registry import language_of
from docdecoder.pipeline.jobs.inputs import Input
from docdecoder.server.detection import detect
from docdecoder.server.fields import Upload

_SAMPLE = 40  # segments
_FEWEST_WORDS = 5
_CLEAR_LEAD = 0.3  # in the share of words that a language's dictionary knows
_UNTELLING = (None, "text", "lines", "xml")  # the formats of names that may hold any text
_ADVICE_ON_FLAGS = re.compile(r"; (?:name a format|[^;]*(?<!\S)--[a-z]).*")

_NO_DRAFT = {"label": "Remove the draft", "change": {"draft": ""}}
_ANYWAY = {"label": "Go on all the same", "change": {"anyway": True}}


class MismatchError(UsageError):
    """Each remedy has a button's `label`, and the `change` that it makes to the form."""

    def __init__(self, message: str, *remedies: dict[str, Any]) -> None:
        super().__init__(message)
        self.remedies = remedies


def check_formats(source: Upload, draft: Upload | None) -> None:
    if draft is None:
        return
    own, other = format_of(source.name), format_of(draft.name) if draft.is_file else None
    is_packed = isinstance(source.content, bytes) and source.content.startswith(b"PK\3\4")
    if own != other and (is_packed or (other not in _UNTELLING and own != "xml")):
        raise MismatchError(
            f"The English is {_kind(source)}, and the draft is {_kind(draft)}. A draft has to be"
            " in the format of the English, since its own text is what gets mended.",
            _NO_DRAFT,
        )


def _kind(upload: Upload) -> str:
    suffix = upload.name.rpartition(".")[2].lower()
    return f"a .{suffix} file" if upload.is_file else "pasted text"


def check_languages(given: Input, language: str, served: Sequence[str]) -> None:
    segments = list(
        islice(chain.from_iterable(t.document.segments for t in given.tasks()), _SAMPLE)
    )
    source = _language_of(" ".join(one.text for one in segments), "en")
    drafts = (one.draft for one in segments if one.draft and one.draft != one.text)
    draft, has_own_file = _language_of(" ".join(drafts), language), given.output is not given.source
    if source != "en" and draft == "en" and has_own_file:
        swap = {"label": "Swap them", "change": {"swap": True}}
        cause = f"The text to translate is in {_name(source)}, and the draft is in English."
        raise MismatchError(cause, swap, _ANYWAY)
    if source != "en":
        cause = f"The text looks like {_name(source)}, but only English can be translated."
        raise MismatchError(cause, _ANYWAY)
    if draft != language:
        switch = {"label": f"Review it as {_name(draft)}", "change": {"to": draft}}
        raise MismatchError(
            f"The draft looks like {_name(draft)}, not {_name(language)}.",
            *[switch] * (draft in served),
            *[_NO_DRAFT] * has_own_file,
            _ANYWAY,
        )


def _language_of(text: str, expected: str) -> str:
    if len(text.split()) < _FEWEST_WORDS:
        return expected
    shares = detect(text)
    likeliest, share = shares[0]
    return likeliest if share - dict(shares).get(expected, 1.0) > _CLEAR_LEAD else expected


def _name(language: str) -> str:
    return "English" if language == "en" else language_of(language).name


def in_page_words(fault: str | Exception, source: Upload, draft: Upload | None) -> str:
    """Without the flags of the command line, and the names that we have made up for pasted text."""
    message = str(fault)
    if isinstance(fault, InputError) and fault.line:
        message = f"{fault.path}, line {fault.line}: {fault.cause}"
    for upload, name in ((source, "The English"), (draft, "The draft")):
        if upload and not upload.is_file:
            message = re.sub(rf"^{re.escape(upload.name)}\b", name, message)
    return without_flags(re.sub(r"^([^:]*): (?=has |holds )", r"\1 ", message))


def without_flags(message: str) -> str:
    return _ADVICE_ON_FLAGS.sub("", message)

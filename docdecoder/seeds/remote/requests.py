"""What a remote engine is asked, and what each has to offer."""

import os
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from importlib.util import find_spec
from typing import NamedTuple, Protocol

from docdecoder.core.errors import ModelError
from docdecoder.core.results import DocumentResult
from docdecoder.seeds.base import Briefing

ENGINE_FAILED = "the engine gave no usable translation"  # how the reason of such a finding begins


class UnusableReply(Exception):
    """The message says why, in fixed words. The engine may still translate other passages."""


class EngineRequest(NamedTuple):
    texts: Sequence[str]
    before: Sequence[str]  # English that is given only as context
    after: Sequence[str]
    briefing: Briefing
    is_last_resort: bool = False  # for one text, to be asked in the simplest way


class RemoteEngine(Protocol):
    name: str  # for reports
    address: str  # with the name, it tells one engine's replies from another's

    def translate(self, request: EngineRequest) -> list[str]:
        """Threads may call it at once. It raises `UnusableReply`, or else an error ends the job."""

    def in_use(self) -> AbstractContextManager[None]:
        """Whatever it stores with the service is removed when its last user is done."""
        return nullcontext()


def count_failures(result: DocumentResult) -> int:
    return len(_causes(result))


def describe_failures(result: DocumentResult) -> str:
    """Empty if there are none."""
    if not (causes := _causes(result)):
        return ""
    left = f"{len(causes)} sentence{'s' * (len(causes) > 1)} in English"
    return f"the engine left {left} ({'; '.join(dict.fromkeys(causes))}); run again to ask for them"


def _causes(result: DocumentResult) -> list[str]:
    """One for each sentence that an engine left in English, unless the user has dismissed that."""
    return [
        one.reason.removeprefix(f"{ENGINE_FAILED}: ")
        for one in result.findings
        if one.reason.startswith(ENGINE_FAILED) and one.status != "rejected"
    ]


def require_client(extra: str) -> None:
    if find_spec(extra) is None:
        raise ModelError(f"--engine {extra} needs its client: pip install 'docdecoder[{extra}]'")


def read_key(variable: str, *, is_needed: bool) -> str:
    """Clients insist on a key, though local servers want none."""
    key = os.environ.get(variable, "").strip()
    if is_needed and not key:
        raise ModelError(f"set {variable} to your key, or name a server with --engine-url")
    if not (key.isascii() and key.isprintable()):
        raise ModelError(f"{variable} holds characters that no key has")
    return key or "none"


def describe_failure(address: str, cause: str, key: str, advice: str) -> str:
    """Some servers repeat a wrong key in their reply."""
    told = cause if key == "none" else cause.replace(key, "***")
    return f"{address} failed ({' '.join(told.split()):.200}); {advice}"

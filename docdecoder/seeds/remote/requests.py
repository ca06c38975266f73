"""What a remote engine is asked, and what each has to offer."""

import os
from collections.abc import Sequence
from importlib.util import find_spec
from typing import NamedTuple, Protocol

from docdecoder.core.errors import ModelError
from docdecoder.core.results import DocumentResult
from docdecoder.seeds.base import Briefing

TIMEOUT = 120.0  # seconds for one reply; a local model on a CPU is slow
ENGINE_FAILED = "the engine gave no usable translation"  # the reason of such a finding


class EngineRequest(NamedTuple):
    texts: Sequence[str]
    before: Sequence[str]  # English that is given only as context
    after: Sequence[str]
    briefing: Briefing
    is_last_resort: bool = False  # for one text, to be asked in the simplest way


class RemoteEngine(Protocol):
    name: str  # for reports
    address: str  # with the name, it tells one engine's replies from another's

    def translate(self, request: EngineRequest) -> list[str] | None:
        """None if the reply cannot be parted into translations. Threads may call it at once."""

    def clean_up(self) -> None:
        """Remove whatever it has stored with the service."""


def count_failures(result: DocumentResult) -> int:
    """The sentences that an engine left in English, unless the user has dismissed that."""
    return sum(one.reason == ENGINE_FAILED and one.status != "rejected" for one in result.findings)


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


def failure(address: str, cause: str, key: str, advice: str) -> ModelError:
    """Some servers repeat a wrong key in their reply."""
    told = cause if key == "none" else cause.replace(key, "***")
    return ModelError(f"{address} failed ({' '.join(told.split()):.200}); {advice}")

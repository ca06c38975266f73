"""DeepL, or any server with its API, through DeepL's client."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import Context
from functools import partial
from typing import Any

from docdecoder.core.errors import DocdecoderError, ModelError, UsageError
from docdecoder.seeds.base import EVERYBODY, SeederChoice
from docdecoder.seeds.remote.pacing import TIMEOUT_ADVICE, Pacer, TimedOut, Unavailable, may_pass
from docdecoder.seeds.remote.requests import (
    EngineRequest,
    RemoteEngine,
    UnusableReply,
    describe_failure,
    read_key,
    require_client,
)

_log = logging.getLogger(__name__)

_KEY = "DEEPL_AUTH_KEY"
_MODELS = ("quality_optimized", "prefer_quality_optimized", "latency_optimized")
_FORMALITY = {"formal": "prefer_more", "informal": "prefer_less"}
_DESCRIPTIONS = {"female": "a woman", "male": "a man", "neutral": "non-binary"}
_ADVICE = {403: f"check {_KEY}", 456: "your quota is used up"}


class DeeplEngine(RemoteEngine):
    def __init__(self, choice: SeederChoice, pacer: Pacer) -> None:
        require_client("deepl")
        import deepl

        if choice.name not in (None, *_MODELS):
            raise UsageError(f"DeepL's --engine-model is one of {', '.join(_MODELS)}")
        self._key = read_key(_KEY, is_needed=not choice.url)
        # The client adds "v2/translate" itself.
        url = choice.url and choice.url.rstrip("/").removesuffix("/v2") + "/"
        self._client = deepl.Translator(self._key, server_url=url, send_platform_info=False)
        self._pace(pacer)
        self.address = self._client.server_url
        self.name = f"deepl:{choice.name}" if choice.name else "deepl"
        self._model = choice.name
        self._language = (choice.language or "").upper()
        self._glossaries: dict[tuple[tuple[str, str], ...], str | None] = {}
        self._users = 0
        self._has_warned = False
        self._lock = threading.Lock()

    def translate(self, request: EngineRequest) -> list[str]:
        import deepl

        try:
            with self.in_use():  # a cancelled job's thread may outlast the job
                results: Any = self._client.translate_text(
                    request.texts,
                    source_lang="EN",
                    target_lang=self._language,
                    context=None if request.is_last_resort else _context(request) or None,
                    formality=_FORMALITY.get(request.briefing.registers.get(EVERYBODY, "")),
                    glossary=self._glossary(request),
                    model_type=self._model,
                )
        except deepl.DeepLException as error:
            _reraise_our_own(error)
            if error.http_status_code == 413:
                raise UnusableReply("the request is too large for it") from None
            advice = _ADVICE.get(error.http_status_code or 0, "run again later")
            raise ModelError(self._describe(error, advice)) from None
        except (AttributeError, KeyError, TypeError, ValueError):
            raise UnusableReply("its reply has another shape than DeepL's") from None
        return [result.text for result in results]

    @contextmanager
    def in_use(self) -> Iterator[None]:
        with self._lock:
            self._users += 1
        try:
            yield
        finally:
            Context().run(self._release)  # outside the job, which may have been cancelled

    def _release(self) -> None:
        import deepl

        with self._lock:
            self._users -= 1
            while self._glossaries and not self._users:
                _, id = self._glossaries.popitem()
                try:
                    if id:
                        self._client.delete_glossary(id)
                except deepl.DeepLException:
                    _log.warning("the glossary 'docdecoder' could not be deleted from DeepL")

    def _glossary(self, request: EngineRequest) -> str | None:
        """DeepL takes terms only as a glossary that is stored with it, and a free key holds one."""
        import deepl

        terms = request.briefing.glossary
        with self._lock:
            if terms and (key := tuple(terms.items())) not in self._glossaries:
                try:
                    made = self._client.create_glossary(
                        "docdecoder", "EN", self._language, {**terms}
                    )
                    self._glossaries[key] = made.glossary_id
                except (deepl.DeepLException, ValueError) as error:
                    _reraise_our_own(error)
                    self._glossaries[key] = None
                    if not self._has_warned:
                        _log.warning("DeepL takes no glossary now; the terms are put in afterwards")
                    self._has_warned = True
            return self._glossaries.get(tuple(terms.items()))

    def _pace(self, pacer: Pacer) -> None:
        """By itself the client gives up on a reply after 10 s, and ignores Retry-After."""
        import requests

        def attempt(send: Callable[..., Any], timeout: float) -> Any:
            try:
                response = send(timeout=timeout)
            except requests.Timeout as error:
                raise TimedOut(self._describe(error, TIMEOUT_ADVICE)) from None
            except requests.ConnectionError as error:
                raise Unavailable(self._describe(error, "see that it can be reached")) from None
            if may_pass(status := response.status_code):
                told = self._describe(f"status {status}: {response.text}", "run again later")
                raise Unavailable(told, status, response.headers.get("retry-after", ""))
            return response

        class Paced(requests.adapters.HTTPAdapter):
            def send(self, *arguments: Any, **settings: Any) -> Any:
                return pacer.send(partial(attempt, partial(super().send, *arguments, **settings)))

        for scheme in ("http://", "https://"):
            self._client._client._session.mount(scheme, Paced())

    def _describe(self, cause: object, advice: str) -> str:
        return describe_failure(self.address, str(cause), self._key, advice)


def _reraise_our_own(error: Exception) -> None:
    """The client wraps what the pacer raises, and does not try again after it."""
    if isinstance(error.__cause__, DocdecoderError):
        raise error.__cause__ from None


def _context(request: EngineRequest) -> str:
    """DeepL translates each text alone, so the others are part of the context."""
    genders = request.briefing.genders.items()
    people = (f"{_subject(name)} {_DESCRIPTIONS[gender]}." for name, gender in genders)
    own = request.texts if len(request.texts) > 1 else ()
    return " ".join([*people, *request.before, *own, *request.after])


def _subject(name: str) -> str:
    return {"i": "I am", "you": "You are", "we": "Each of us is"}.get(name.lower(), f"{name} is")

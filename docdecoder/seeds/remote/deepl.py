"""DeepL, or any server with its API, through DeepL's client."""

import logging
import threading
import time
from contextlib import suppress
from typing import Any

from docdecoder.core.errors import UsageError
from docdecoder.seeds.base import EVERYBODY, SeederChoice
from docdecoder.seeds.remote import requests
from docdecoder.seeds.remote.requests import EngineRequest, RemoteEngine, failure, read_key

_log = logging.getLogger(__name__)

_KEY = "DEEPL_AUTH_KEY"
_MODELS = ("quality_optimized", "prefer_quality_optimized", "latency_optimized")
_FORMALITY = {"formal": "prefer_more", "informal": "prefer_less"}
_DESCRIPTIONS = {"female": "a woman", "male": "a man", "neutral": "non-binary"}
_LONGEST_WAIT = 120  # seconds


class DeeplEngine(RemoteEngine):
    def __init__(self, choice: SeederChoice) -> None:
        requests.require_client("deepl")
        import deepl

        if choice.name not in (None, *_MODELS):
            raise UsageError(f"DeepL's --engine-model is one of {', '.join(_MODELS)}")
        self._key = read_key(_KEY, is_needed=not choice.url)
        # The client adds "v2/translate" itself.
        url = choice.url and choice.url.rstrip("/").removesuffix("/v2") + "/"
        self._client = deepl.Translator(self._key, server_url=url, send_platform_info=False)
        _make_patient(self._client)
        self.address = self._client.server_url
        self.name = f"deepl:{choice.name}" if choice.name else "deepl"
        self._model = choice.name
        self._language = (choice.language or "").upper()
        self._glossaries: dict[tuple[tuple[str, str], ...], str | None] = {}
        self._lock = threading.Lock()

    def translate(self, request: EngineRequest) -> list[str] | None:
        import deepl

        try:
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
            if error.http_status_code == 413:
                return None
            is_key = isinstance(error, deepl.AuthorizationException)
            advice = f"check {_KEY}" if is_key else "run again later"
            raise failure(self.address, str(error), self._key, advice) from None
        except (AttributeError, KeyError, TypeError, ValueError):  # a reply of another shape
            return None
        return [result.text for result in results]

    def clean_up(self) -> None:
        import deepl

        with self._lock:
            made, self._glossaries = self._glossaries, {}
        for id in filter(None, made.values()):
            try:
                self._client.delete_glossary(id)
            except deepl.DeepLException:
                _log.warning("the glossary 'docdecoder' could not be deleted from DeepL")

    def _glossary(self, request: EngineRequest) -> str | None:
        """DeepL takes terms only as a glossary that is stored with it."""
        import deepl

        terms = request.briefing.glossary
        with self._lock:
            if terms and (key := tuple(terms.items())) not in self._glossaries:
                try:
                    made = self._client.create_glossary(
                        "docdecoder", "EN", self._language, {**terms}
                    )
                    self._glossaries[key] = made.glossary_id
                except (deepl.DeepLException, ValueError):
                    _log.warning("DeepL takes no glossary now, so the terms are put in afterwards")
                    self._glossaries[key] = None
            return self._glossaries.get(tuple(terms.items()))


def _context(request: EngineRequest) -> str:
    """DeepL translates each text alone, so the others are part of the context."""
    genders = request.briefing.genders.items()
    people = (f"{_subject(name)} {_DESCRIPTIONS[gender]}." for name, gender in genders)
    own = request.texts if len(request.texts) > 1 else ()
    return " ".join([*people, *request.before, *own, *request.after])


def _subject(name: str) -> str:
    return {"i": "I am", "you": "You are", "we": "Each of us is"}.get(name.lower(), f"{name} is")


def _make_patient(client: Any) -> None:
    """Its retries are bounded, but it gives up on a reply after 10 s and ignores Retry-After."""
    from requests.adapters import HTTPAdapter
    from urllib3 import Retry
    from urllib3.exceptions import InvalidHeader

    class Patient(HTTPAdapter):
        def send(self, request: Any, *arguments: Any, **settings: Any) -> Any:
            settings["timeout"] = requests.TIMEOUT
            response = super().send(request, *arguments, **settings)
            if response.status_code in (429, 503):
                with suppress(InvalidHeader):
                    time.sleep(min(Retry().get_retry_after(response.raw) or 0, _LONGEST_WAIT))
            return response

    for scheme in ("http://", "https://"):
        client._client._session.mount(scheme, Patient())

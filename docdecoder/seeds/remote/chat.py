"""Any server that speaks OpenAI's chat completions, through OpenAI's client."""

import os
import re
from typing import Any

from docdecoder.core.errors import ModelError, UsageError
from docdecoder.languages.registry import language_of
from docdecoder.seeds.base import SeederChoice
from docdecoder.seeds.remote import requests
from docdecoder.seeds.remote.prompts import messages, read_reply, reply_format
from docdecoder.seeds.remote.requests import RemoteEngine, Request, failure, read_key

_KEY = "OPENAI_API_KEY"
_RETRIES = 4  # the client's own, which honour Retry-After
_TOKENS_TO_THINK = 2000
_TOO_LONG = re.compile(r"context[ _](?:length|size|window)|maximum context|too many tokens", re.I)
# Settings that some servers or models refuse, by what their refusals call them.
_OPTIONAL = {
    "response_format": "response_format|schema|grammar",
    "temperature": "temperature",
    "max_tokens": "max_tokens",
}
_ADVICE = {
    401: f"check {_KEY}",
    403: f"check {_KEY}",
    404: "check --engine-model, and --engine-url, which usually ends in /v1",
    429: "its limit or your quota is reached; run again later",
}


class ChatEngine(RemoteEngine):
    def __init__(self, choice: SeederChoice) -> None:
        requests.require_client("openai")
        import openai

        url = choice.url or os.environ.get("OPENAI_BASE_URL")
        self._key = read_key(_KEY, is_needed=not url)
        self._client = openai.OpenAI(
            api_key=self._key, base_url=url, timeout=requests.TIMEOUT, max_retries=_RETRIES
        )
        self.address = str(self._client.base_url.copy_with(userinfo=b"", query=None))
        self._language = language_of(choice.language or "").name
        self._model = choice.name or self._only_model()
        self.name = f"openai:{self._model}"
        self._refused: set[str] = set()
        self._may_think = False  # it has been seen to

    def translate(self, request: Request) -> list[str] | None:
        import openai

        settings = {k: v for k, v in self._settings(request).items() if k not in self._refused}
        try:
            reply = self._client.chat.completions.create(
                model=self._model, messages=messages(request, self._language), **settings
            )
        except openai.APIStatusError as error:
            told = error.response.text
            if _TOO_LONG.search(told) or error.status_code == 413:
                return None
            named = {name for name in settings if re.search(_OPTIONAL[name], told)}
            if error.status_code not in (400, 422) or not named:
                raise self._failure(error) from None
            self._refused |= named
            return self.translate(request)
        except (openai.OpenAIError, ValueError) as error:
            raise self._failure(error) from None
        return self._read(reply, request)

    def _read(self, reply: Any, request: Request) -> list[str] | None:
        """The client checks nothing of a reply's shape."""
        try:
            choice = reply.choices[0]
            content = choice.message.content or ""
            is_thinking = not content or "<think>" in content
        except (AttributeError, IndexError, TypeError):
            return None
        if choice.finish_reason in ("length", "content_filter"):
            self._may_think |= is_thinking
            return None
        return read_reply(content, request) if isinstance(content, str) else None

    def _settings(self, request: Request) -> dict[str, Any]:
        # A token for each character is ample, and stops a model that repeats itself.
        tokens = sum(len(text) + 20 for text in request.texts) + _TOKENS_TO_THINK * self._may_think
        shape = {} if request.is_last_resort else {"response_format": reply_format(request)}
        return {"temperature": 0, "max_tokens": tokens, **shape}

    def _only_model(self) -> str:
        import openai

        try:
            names = sorted(model.id for model in self._client.models.list())
        except (openai.OpenAIError, ValueError, AttributeError, TypeError) as error:
            raise self._failure(error) from None
        if len(names) != 1:
            offered = ", ".join(names[:10]) or "none"
            raise UsageError(f"name one of the server's models with --engine-model: {offered}")
        return names[0]

    def _failure(self, error: Exception) -> ModelError:
        usual = "see that it is running, and run again"
        advice = _ADVICE.get(getattr(error, "status_code", 0), usual)
        body = getattr(error, "body", None)
        told = body.get("message", "") if isinstance(body, dict) else ""
        cause = str(error) if str(told) in str(error) else f"{error}: {told}"
        return failure(self.address, cause, self._key, advice)

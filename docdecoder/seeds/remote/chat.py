"""Any server that speaks OpenAI's chat completions, through OpenAI's client."""

import logging
import os
import re
from collections.abc import Callable, Collection
from functools import partial
from typing import Any

from docdecoder.core.errors import ModelError, UsageError
from docdecoder.languages.registry import language_of
from docdecoder.seeds.base import SeederChoice
from docdecoder.seeds.remote.pacing import TIMEOUT_ADVICE, Pacer, TimedOut, Unavailable, may_pass
from docdecoder.seeds.remote.prompts import messages, read_reply, reply_format
from docdecoder.seeds.remote.requests import (
    EngineRequest,
    RemoteEngine,
    UnusableReply,
    describe_failure,
    read_key,
    require_client,
)

_log = logging.getLogger(__name__)

_KEY = "OPENAI_API_KEY"
_TOKENS_TO_THINK = 32_000
_PATIENCE_WITH_THINKING = 5  # times the usual wait
_TOO_LONG = re.compile(r"context[ _](?:length|size|window)|maximum context|too many tokens", re.I)
_SPENT = "insufficient_quota"
_FILTERED, _MALFORMED = "its filter refused the text", "its reply is not in the form asked for"
_PASSAGE_REFUSED = {"content_filter": _FILTERED, "json_validate_failed": _MALFORMED}
_CUT_OFF = {"content_filter": _FILTERED, "length": "its reply ran on, or filled its context"}
# Settings that some servers or models refuse, by what their refusals call them.
_OPTIONAL = {
    "response_format": "response_format|schema|grammar",
    "temperature": "temperature",
    "max_tokens": "max_tokens",
}
_USUAL_ADVICE = "see that it is running, and run again"
_ADVICE = {
    401: f"check {_KEY}",
    403: f"check {_KEY}",
    402: "check your credit with the service",
    404: "check --engine-model, and --engine-url, which usually ends in /v1",
    429: "its limit or your quota is reached; run again later",
}


class ChatEngine(RemoteEngine):
    def __init__(self, choice: SeederChoice, pacer: Pacer) -> None:
        require_client("openai")
        import openai

        url = choice.url or os.environ.get("OPENAI_BASE_URL")
        self._key = read_key(_KEY, is_needed=not url)
        self._client = openai.OpenAI(api_key=self._key, base_url=url, max_retries=0)
        self._pacer = pacer
        self.address = str(self._client.base_url.copy_with(userinfo=b"", query=None))
        self._language = language_of(choice.language or "").name
        self._model = choice.name or self._only_model()
        self.name = f"openai:{self._model}"
        self._refused: set[str] = set()
        self._thinks = False  # it has run out of tokens in doing so
        self._has_warned = False

    def translate(self, request: EngineRequest) -> list[str]:
        import openai

        thinks = self._thinks
        settings = self._settings(request, thinks=thinks)
        create = partial(
            self._client.chat.completions.create,
            model=self._model,
            messages=messages(request, self._language),
            **settings,
        )
        try:
            reply = self._send(create, _PATIENCE_WITH_THINKING if thinks else 1)
        except openai.APIStatusError as error:
            self._refused |= self._refused_settings(error, settings, thinks=thinks)
            return self.translate(request)
        try:  # the client checks nothing of a reply's shape
            choice = reply.choices[0]
            content = _text_of(choice.message.content)
            has_thought = _has_thought(reply, content)
        except (AttributeError, IndexError, KeyError, TypeError):
            self._warn_of(getattr(reply, "error", None) or "a reply of another shape")
            raise UnusableReply("it answered with an error") from None
        if choice.finish_reason == "length" and has_thought and not thinks:
            self._thinks = True
            return self.translate(request)
        if choice.finish_reason in _CUT_OFF:
            raise UnusableReply(_CUT_OFF[choice.finish_reason])
        texts = read_reply(content, request)
        if texts is None:
            raise UnusableReply(_MALFORMED)
        return texts

    def _settings(self, request: EngineRequest, *, thinks: bool) -> dict[str, Any]:
        # A token for each character is ample, and stops a model that repeats itself.
        tokens = sum(len(text) + 20 for text in request.texts) + _TOKENS_TO_THINK * thinks
        settings: dict[str, Any] = {"temperature": 0, "max_tokens": tokens}
        if not request.is_last_resort:
            settings["response_format"] = reply_format(request)
        return {name: value for name, value in settings.items() if name not in self._refused}

    def _send(self, call: Callable[..., Any], patience: float = 1) -> Any:
        """A status that the request itself has caused is left to the caller."""
        import openai

        def attempt(timeout: float) -> Any:
            try:
                return call(timeout=timeout * patience)
            except openai.APITimeoutError as error:
                raise TimedOut(self._describe(error, TIMEOUT_ADVICE)) from None
            except openai.APIConnectionError as error:
                raise Unavailable(self._describe(error)) from None
            except openai.APIStatusError as error:
                status, told = error.status_code, error.response.text
                is_lasting = _SPENT in told if status == 429 else _TOO_LONG.search(told)
                if is_lasting or not may_pass(status):
                    raise
                wait = error.response.headers.get("retry-after", "")
                raise Unavailable(self._describe(error), status, wait) from None
            except (openai.OpenAIError, ValueError) as error:
                raise ModelError(self._describe(error)) from None

        return self._pacer.send(attempt)

    def _refused_settings(self, error: Any, settings: Collection[str], *, thinks: bool) -> set[str]:
        """Those to leave out, unless it is the passage or the whole job that is refused."""
        told = error.response.text
        if _TOO_LONG.search(told) or error.status_code == 413:
            if thinks and "max_tokens" in settings:  # the room to think may be what is too much
                return {"max_tokens"}
            raise UnusableReply("the request does not fit its context")
        for code, cause in _PASSAGE_REFUSED.items():
            if code in told:
                raise UnusableReply(cause)
        named = {
            name for name in _OPTIONAL if name in settings and re.search(_OPTIONAL[name], told)
        }
        if error.status_code not in (400, 422) or not named:
            raise ModelError(self._describe(error)) from None
        return named

    def _warn_of(self, cause: object) -> None:
        """Once, as each half of a passage will meet it again."""
        if not self._has_warned:
            self._has_warned = True
            _log.warning("%s", self._describe(cause, "asking again in smaller pieces"))

    def _only_model(self) -> str:
        import openai

        try:
            names = sorted(model.id for model in self._send(self._client.models.list))
        except (openai.OpenAIError, AttributeError, TypeError) as error:
            raise ModelError(self._describe(error)) from None
        if len(names) != 1:
            offered = ", ".join(names[:10]) or "none"
            raise UsageError(f"name one of the server's models with --engine-model: {offered}")
        return names[0]

    def _describe(self, error: object, advice: str = _USUAL_ADVICE) -> str:
        advice = _ADVICE.get(getattr(error, "status_code", 0), advice)
        body = getattr(error, "body", None)
        told = body.get("message", "") if isinstance(body, dict) else ""
        cause = str(error) if str(told) in str(error) else f"{error}: {told}"
        return describe_failure(self.address, cause, self._key, advice)


def _text_of(content: Any) -> str:
    """Some servers send a list of parts, with the thoughts in one of their own."""
    if content is None or isinstance(content, str):
        return content or ""
    return "".join(part["text"] for part in content if part["type"] in ("text", "output_text"))


def _has_thought(reply: Any, content: str) -> bool:
    """Thoughts come in tags, in a part or a field of their own, or only as a count."""
    message = reply.choices[0].message
    details = getattr(reply.usage, "completion_tokens_details", None)
    apart = (getattr(message, name, None) for name in ("reasoning", "reasoning_content"))
    is_shown = "think>" in content or isinstance(message.content, list) or any(apart)
    return bool(not content or is_shown or getattr(details, "reasoning_tokens", 0))

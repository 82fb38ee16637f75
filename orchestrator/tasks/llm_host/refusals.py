"""What a model's server means by an error, as the providers document theirs."""

import re
from contextlib import suppress
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from time import time
from typing import Any

import openai

_TOO_LONG = re.compile(
    r"context[_ ](length|size|window)|prompt is too long|request[_ ]too[_ ]large"
    r"|input token count|reduce the length",
    re.I,
)
_UNPAID = re.compile(r"insufficient_quota|billing_error|credit balance")
_ALLOWANCE = re.compile(r"Request too large.*?Limit (\d+), Requested (\d+)", re.S)
_RETRY_DELAY = re.compile(r"retryDelay\W+([\d.]+)s")


class Refusal:
    def __init__(self, error: openai.APIStatusError) -> None:
        self.status, self._headers = error.status_code, error.response.headers
        self._whole = error.response.text
        body: Any = error.body
        if isinstance(body, list) and body and isinstance(body[0], dict):  # As Gemini wraps it.
            body = body[0].get("error")
        self._fields: dict[str, Any] = body if isinstance(body, dict) else {"message": body}

    @property
    def text(self) -> str:
        return str(self._fields.get("message", self._fields) or "no reason given")

    @property
    def failed_generation(self) -> str | None:
        """Groq's way to hand over a reply that is not the JSON that was asked for."""
        return None if (reply := self._fields.get("failed_generation")) is None else str(reply)

    @property
    def is_about_key(self) -> bool:
        """Gemini answers a bad key with 400."""
        refused = self.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN)
        return refused or (self.status == HTTPStatus.BAD_REQUEST and "API key" in self._whole)

    @property
    def is_too_long(self) -> bool:
        """llama.cpp may say so with 500, and OpenAI with 429."""
        too_large = self.status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE
        return too_large or bool(_TOO_LONG.search(self._whole))

    @property
    def is_unpaid(self) -> bool:
        return self.status == HTTPStatus.PAYMENT_REQUIRED or bool(_UNPAID.search(self._whole))

    @property
    def may_be_about_format(self) -> bool:
        invalid = self.status in (HTTPStatus.BAD_REQUEST, HTTPStatus.UNPROCESSABLE_ENTITY)
        return invalid and not (self.is_about_key or self.is_too_long or self.is_unpaid)

    @property
    def may_pass(self) -> bool:
        busy = self.status in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.REQUEST_TIMEOUT)
        broken = self.status >= HTTPStatus.INTERNAL_SERVER_ERROR
        return (busy or broken) and not (self.is_too_long or self.is_unpaid)

    @property
    def excess_tokens(self) -> int | None:
        """By how much the prompt and the reply's limit together exceed a minute's allowance."""
        found = _ALLOWANCE.search(self.text)
        return int(found[2]) - int(found[1]) if found else None

    @property
    def wait_s(self) -> float | None:
        """How long the server asks us to wait. Gemini says it in the body."""
        delay = _RETRY_DELAY.search(self._whole)
        after = self._headers.get("retry-after") or (delay[1] if delay else "")
        with suppress(ValueError):
            return max(0, float(after))
        with suppress(ValueError):
            return max(0, parsedate_to_datetime(after).timestamp() - time())
        return None

    def advice(self, key_name: str) -> str:
        if self.is_about_key:
            return f"check the key in {key_name}"
        if self.is_unpaid:
            return "check the account's credit"
        if self.excess_tokens:
            return "one prompt is more than this account may send in a minute; use another model"
        if self.is_too_long:
            return "the prompt is too long; use a larger context, or lower --llm-reply-tokens"
        if self.may_pass:
            return f"try again in {self.wait_s:,.0f} s" if self.wait_s else "try again later"
        return "check --llm-url and --llm-model"

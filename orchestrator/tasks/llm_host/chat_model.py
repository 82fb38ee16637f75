"""The client for any language model's server that speaks OpenAI's chat completions."""

import asyncio
import re
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Any
from urllib.parse import urlsplit

import openai
from pydantic import BaseModel, Field, NonNegativeInt, ValidationError

from orchestrator.inputs.model_options import ModelOptions
from orchestrator.tasks.llm_host.refusals import Refusal
from policies.llm.interfaces import Completion, Message, OrderError, Schema, ServerError

RETRIES = 4
FIRST_WAIT_S = 0.5
MAX_REPLY_CHARACTERS = 200_000
_CHECK_TOKENS = 16
_LEAST_REPLY_TOKENS = 256
_FORMATS = ("json_schema", "json_object", None)
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")
_OMIT_ACCOUNT_HEADERS: Any = {"OpenAI-Organization": openai.Omit(), "OpenAI-Project": openai.Omit()}
_SHORTEST_SECRET = 8
"""A shorter key is a placeholder, such as `none`, which must not be blanked out of replies."""


class _Usage(BaseModel):
    prompt_tokens: NonNegativeInt = 0
    completion_tokens: NonNegativeInt = 0
    total_tokens: NonNegativeInt = 0


class _ChatMessage(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _ChatMessage = _ChatMessage()
    finish_reason: str | None = None


class _ChatResponse(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


class _ListedModel(BaseModel):
    id: str


class _ModelList(BaseModel):
    data: list[_ListedModel]


class ChatModel:
    def __init__(self, options: ModelOptions) -> None:
        self._options = options
        self._endpoint = endpoint = options.endpoint()
        self._formats: Sequence[str | None] = _FORMATS
        self._client = openai.AsyncOpenAI(
            base_url=endpoint.url,
            # Given no key, the client would send OpenAI's to whichever server this is.
            api_key=endpoint.key or "none",
            max_retries=0,
            default_headers=None
            if "OPENAI_API_KEY" in endpoint.key_names
            else _OMIT_ACCOUNT_HEADERS,
            timeout=options.llm_timeout_s,
            http_client=openai.DefaultAsyncHttpxClient(
                trust_env=urlsplit(endpoint.url).hostname not in _THIS_MACHINE
            ),
        )
        self._completions = self._client.chat.completions.with_raw_response

    async def aclose(self) -> None:
        await self._client.close()

    async def complete(
        self, messages: Sequence[Message], schema: Schema | None, max_tokens: int
    ) -> Completion:
        async with self._answering() as deadline:
            completion = await self._retrying(messages, schema, max_tokens, deadline)
        return completion._replace(text=self._hide_key(completion.text)[:MAX_REPLY_CHARACTERS])

    async def check(self) -> None:
        """Raise ServerError if the URL, the key or the model's name can be seen to be wrong."""
        async with self._answering() as deadline:
            if await self._list_raises_doubt():
                # A key may be for chat only, and llama.cpp answers to any name, so ask the model.
                try:
                    await self._retrying(
                        [Message("user", "Say OK.")], None, _CHECK_TOKENS, deadline
                    )
                except openai.BadRequestError as error:
                    if not Refusal(error).may_be_about_format:  # Or about so short a reply.
                        raise

    async def _list_raises_doubt(self) -> bool:
        """Whether the list of models, which costs nothing, is refused or lacks this model."""
        try:
            answer = await self._client.with_options(max_retries=1).models.with_raw_response.list()
            listed = _ModelList.model_validate_json(answer.content)
        except openai.APIStatusError as error:
            return Refusal(error).is_about_key  # Not every server has the list.
        except ValidationError:
            return False
        return self._options.llm_model not in {model.id for model in listed.data}

    @asynccontextmanager
    async def _answering(self) -> AsyncIterator[float]:
        """Gives the deadline of the requests inside, and turns their failures into ServerError."""
        url, limit_s, may_pass = self._endpoint.url, self._options.llm_timeout_s, False
        try:
            async with asyncio.timeout(limit_s):
                yield asyncio.get_running_loop().time() + limit_s
            return
        except (TimeoutError, openai.APITimeoutError):
            may_pass = True
            fault = f"{url} gave no answer in {limit_s:g} s; check it, or raise --llm-timeout-s"
        except openai.APIStatusError as error:
            refusal = Refusal(error)
            may_pass, advice = refusal.may_pass, refusal.advice(self._endpoint.key_names[0])
            said = " ".join(self._hide_key(refusal.text).split())[:300]
            fault = f"{url} answered {refusal.status} ({said}); {advice}"
        except openai.APIConnectionError:
            fault = f"cannot reach {url}; start the server, or check --llm-url"
        except ValidationError:
            fault = f"the answer from {url} is not a chat completion; check --llm-url"
        raise ServerError(fault, may_pass=may_pass)

    async def _retrying(
        self, messages: Sequence[Message], schema: Schema | None, max_tokens: int, deadline: float
    ) -> Completion:
        """The client's own retries would sleep past the deadline, and repeat what cannot pass."""
        max_tokens = min(max_tokens, self._options.llm_reply_tokens)
        for retries in range(RETRIES):
            wait_s = FIRST_WAIT_S * 2**retries
            try:
                return await self._negotiate(messages, schema, max_tokens)
            except openai.APIConnectionError:
                pass
            except openai.APIStatusError as error:
                refusal = Refusal(error)
                wait_s = wait_s if refusal.wait_s is None else refusal.wait_s
                if excess := refusal.excess_tokens:
                    max_tokens, wait_s = max_tokens - excess, 0
                hopeful = max_tokens >= _LEAST_REPLY_TOKENS if excess else refusal.may_pass
                late = asyncio.get_running_loop().time() + wait_s >= deadline
                if late or not hopeful:
                    raise
            await asyncio.sleep(wait_s)
        return await self._negotiate(messages, schema, max_tokens)

    async def _negotiate(
        self, messages: Sequence[Message], schema: Schema | None, max_tokens: int
    ) -> Completion:
        """No server says beforehand which formats a model takes, so try the strictest first."""
        formats = self._formats if schema else (None,)
        while True:
            try:
                completion = await self._request(messages, schema, formats[0], max_tokens)
            except openai.APIStatusError as error:
                refusal = Refusal(error)
                if (reply := refusal.failed_generation) is not None:
                    ran_out = "max completion tokens" in reply
                    return Completion(reply, None, max_tokens if ran_out else None)
                if len(formats) == 1 or not refusal.may_be_about_format:
                    raise
                formats = formats[1:]
            else:
                self._formats = formats if schema else self._formats
                return completion

    async def _request(
        self, messages: Sequence[Message], schema: Schema | None, form: str | None, max_tokens: int
    ) -> Completion:
        # OpenAI's reasoning models refuse the older name, and some local servers know no other.
        limit = "max_completion_tokens" if self._endpoint.hosted else "max_tokens"
        fields: dict[str, Any] = {
            "model": self._options.llm_model,
            "messages": [message._asdict() for message in messages],
            limit: max_tokens,
        }
        if form:
            named = {form: {"name": "reply", "schema": schema}} if form == "json_schema" else {}
            fields["response_format"] = {"type": form, **named}
        answer = _ChatResponse.model_validate_json(
            (await self._completions.create(**fields)).content
        )
        [choice, *_], usage = answer.choices, answer.usage
        if choice.message.refusal or (choice.finish_reason or "").startswith("content_filter"):
            why = self._hide_key(choice.message.refusal or "its filter stopped the reply")[:300]
            raise OrderError(f"the model declined ({why}); reword the order")
        text = choice.message.content or ""
        cut_off_at = max_tokens if choice.finish_reason == "length" else None
        if not usage or not usage.prompt_tokens:
            return Completion(text, None, cut_off_at)
        # Hidden reasoning is paid for, and may show only in the total.
        written = max(usage.completion_tokens, usage.total_tokens - usage.prompt_tokens)
        return Completion(text, (usage.prompt_tokens, written), cut_off_at)

    def _hide_key(self, text: str) -> str:
        """A server may quote the key, whole or with its middle starred out."""
        if len(key := self._endpoint.key) < _SHORTEST_SECRET:
            return text
        return re.sub(
            rf"{re.escape(key)}|{re.escape(key[:3])}[\w-]{{0,20}}\*+[\w-]*", "[key]", text
        )

import json
import time
from contextlib import aclosing

import pytest
from aiohttp import web

from orchestrator.base.errors import UserError
from orchestrator.inputs.model_options import ModelOptions
from orchestrator.processes.child import spawn
from orchestrator.tasks.llm_host.chat_model import RETRIES, ChatModel
from policies.llm.agent import ACTIONS
from policies.llm.interfaces import Message, OrderError
from policies.llm.reply_parsing import decision_schema
from tests.support.scripted_model import hang, refusal

pytestmark = pytest.mark.asyncio(loop_scope="module")
KEY = "sk-test-0123456789abcdef"
SCHEMA = decision_schema(ACTIONS, ["bot0"])
OPENAI_QUOTA = {"message": "You exceeded your current quota", "code": "insufficient_quota"}
OPENAI_CONTEXT = {"message": "Too many tokens", "code": "context_length_exceeded"}
LLAMA_CONTEXT = {"message": "Try increasing it", "type": "exceed_context_size_error"}


def answer(message, **more):
    return lambda: web.json_response({"choices": [{"message": message, **more}]})


def gemini(status, message, *details):
    error = {"code": status, "message": message, "details": details}
    return lambda: web.json_response([{"error": error}], status=status)


def too_large(limit, requested):
    """Groq's answer to a request that is more than a minute's tokens."""
    message = f"Request too large for model on tokens per minute (TPM): Limit {limit}, Requested "
    return refusal(413, {"message": f"{message}{requested}", "code": "rate_limit_exceeded"})


@pytest.fixture(autouse=True)
def _keys(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("OPENAI_ORG_ID", "org-private")
    for name in ("BIOMEFLEET_LLM_KEY", "GROQ_API_KEY", "GEMINI_API_KEY", "GOOGLE_API_KEY"):
        monkeypatch.delenv(name, raising=False)


async def ask(model, times=1, **options):
    async with aclosing(ChatModel(ModelOptions.checked(model.options | options))) as client:
        for _ in range(times):
            completion = await client.complete([Message("user", "hi")], SCHEMA, 500)
    return completion


async def test_it_backs_off_and_a_local_server_gets_nothing_of_a_providers(model):
    model.will(refusal(429), refusal(503), "hello")

    assert await ask(model) == ("hello", (1_000, 50), None)
    assert len(model.requests) == 3
    assert model.requests[0]["max_tokens"] == 500
    assert not {f"Bearer {KEY}", "org-private"} & set(model.headers[0].values())


async def test_it_waits_as_asked_and_fits_its_reply_into_an_allowance(model):
    model.will(refusal(429, **{"retry-after": "0.7"}), too_large(6_000, 6_200), "hello")
    started = time.monotonic()

    assert (await ask(model)).text == "hello"
    assert time.monotonic() - started >= 0.7
    assert [request["max_tokens"] for request in model.requests] == [500, 500, 300]


async def test_a_401_is_not_retried_and_the_key_is_never_repeated(model):
    model.will(refusal(401, f"Incorrect key {KEY}, or sk-test-****cdef."), f"I know {KEY}")

    with pytest.raises(
        OrderError, match=r"401 \(Incorrect key \[key\], or \[key\].\).*OPENAI_API_"
    ):
        await ask(model, llm_provider="openai")
    assert [headers["Authorization"] for headers in model.headers] == [f"Bearer {KEY}"]
    assert model.requests[0]["max_completion_tokens"] == 500
    assert (await ask(model, llm_provider="openai")).text == "I know [key]"


@pytest.mark.parametrize(
    ("reply", "requests", "complaint"),
    [
        (refusal(500), RETRIES + 1, "answered 500.*try again later"),
        (refusal(404, "no such model"), 1, "no such model.*--llm-model"),
        (refusal(400, "API key not valid"), 1, "check the key in BIOMEFLEET_LLM_KEY"),
        (lambda: web.Response(text="<html>"), 1, "not a chat completion"),
        (lambda: web.json_response({"choices": []}), 1, "not a chat completion"),
        (hang, 1, "no answer in 1 s"),
        (refusal(429, **{"retry-after": "3600"}), 1, "try again in 3,600 s"),
        (refusal(429, OPENAI_QUOTA), 1, "the account's credit"),
        (refusal(400, OPENAI_CONTEXT), 1, "the prompt is too long"),
        (answer({"content": None, "refusal": "I can't."}), 1, r"declined \(I can't"),
        (answer({}, finish_reason="content_filter"), 1, "its filter"),
        (refusal(529, {"type": "overloaded_error"}), RETRIES + 1, "try again later"),
        (refusal(413, {"type": "request_too_large"}), 1, "the prompt is too long"),
        (refusal(402, {"type": "billing_error"}), 1, "the account's credit"),
        (gemini(400, "API key not valid. Please pass a valid API key."), 1, "check the key"),
        (gemini(429, "Quota exceeded", {"retryDelay": "900s"}), 1, r"exceeded\); try again in 900"),
        (too_large(6_000, 6_400), 1, "more than this account may send in a minute"),
        (refusal(404, 'model "x" not found, try pulling it first'), 1, "pulling it.*--llm-model"),
        (refusal(400, LLAMA_CONTEXT), 1, "use a larger context"),
        (refusal(500, LLAMA_CONTEXT), 1, "use a larger context"),
        (refusal(503, {"type": "unavailable_error"}), RETRIES + 1, "try again later"),
    ],
)
async def test_a_lasting_fault_is_one_line(model, reply, requests, complaint):
    model.will(*[reply] * 10)

    with pytest.raises(OrderError, match=complaint):
        await ask(model, llm_timeout_s=1 if reply is hang else 60)
    assert len(model.requests) == requests


async def test_it_learns_which_format_the_server_takes(model):
    failed = refusal(400, {"code": "json_validate_failed", "failed_generation": "{oops"})
    model.will(refusal(400, "json_schema is not supported"), "one", failed)

    assert (await ask(model, times=2)).text == "{oops"
    formats = [request["response_format"]["type"] for request in model.requests]
    assert formats == ["json_schema", "json_object", "json_object"]
    sent = json.dumps(model.requests[0]["response_format"])
    assert '"enum": ["mine"]' in sent
    assert not [word for word in ("const", "$ref", "maximum", "null") if f'"{word}"' in sent]


async def test_each_key_goes_only_to_its_own_provider(monkeypatch):
    def endpoint(**options):
        return ModelOptions.checked({"llm_model": "m"} | options).endpoint()

    assert endpoint(llm_url="https://api.openai.com/v1/").key == KEY
    assert endpoint(llm_url="http://api.openai.com/v1").key == ""
    assert endpoint(llm_url=" http://localhost:8080").url == "http://localhost:8080/v1"
    with pytest.raises(UserError, match="set GROQ_API_KEY"):
        endpoint(llm_provider="Groq")
    monkeypatch.setenv("GOOGLE_API_KEY", "google\n")
    assert endpoint(llm_provider="gemini").key == "google"
    for url in ("localhost:8080", "http://me:secret@localhost/v1", "http://localhost:secret/v1"):
        with pytest.raises(UserError, match="llm_url") as refused:
            endpoint(llm_url=url)
        assert "secret" not in str(refused.value)


async def test_no_child_inherits_a_key():
    for env in (None, {"GROQ_API_KEY": KEY, "OPENAI_ORG_ID": "org-private"}):
        lines = []
        async with spawn("env", ["/usr/bin/env"], env=env) as child:
            child.readers.append(lines.append)
            await child.lost
        assert "OPENAI_ORG_ID=org-private" in lines
        assert KEY not in "".join(lines)

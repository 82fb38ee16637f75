"""A chat-completions server on loopback, whose replies a test writes."""

import asyncio
import inspect
import json
from contextlib import asynccontextmanager

from aiohttp import web


def task(action, **parameters):
    return {"action": action, "parameters": parameters}


def plan(*tasks, **more):
    return {"reasoning": "It follows.", "plan": "Do it", "tasks": list(tasks), **more}


def verdict(working=True, reasoning="It looks right."):
    return {"reasoning": reasoning, "working": working}


def js(code):
    return f"Here it is:\n```js\n{code}\n```\nGood luck."


def refusal(status, error="no", **headers):
    error = {"message": error} if isinstance(error, str) else error
    headers = {"retry-after": "0"} | headers
    return lambda: web.json_response({"error": error}, status=status, headers=headers)


def cut_off(text):
    choice = {"message": {"content": text}, "finish_reason": "length"}
    return lambda: web.json_response({"choices": [choice]})


async def hang():
    await asyncio.Future()


DONE = plan(reply="All done.")


class ScriptedModel:
    """A reply is text, a JSON document, or a function that gives one of those or a response."""

    def __init__(self):
        self.will()

    def will(self, *replies, judge=None, by_request=None, models=None):
        """`judge` answers every call of the judge's. `by_request` gives the reply to any other,
        where their order is not fixed. `models` is the list of models, or else a refusal."""
        self.by_request, self.models = by_request, models
        self.replies, self.judge, self.requests, self.headers = list(replies), judge, [], []

    @property
    def options(self):
        return {"llm_url": self.url, "llm_model": "scripted"}

    def prompt(self, index=-1):
        return "\n".join(message["content"] for message in self.requests[index]["messages"])

    async def list_models(self, _):
        if isinstance(self.models, list):
            return web.json_response({"data": [{"id": name} for name in self.models]})
        return (self.models or refusal(404))()

    async def answer(self, request):
        self.requests.append(await request.json())
        self.headers.append(request.headers)
        judging = self.judge and self.prompt().startswith("You judge")
        if self.by_request and not judging:
            self.replies = [self.by_request(self.requests[-1])]
        reply = self.judge if judging else (self.replies or [refusal(418, "no reply left")]).pop(0)
        reply = reply() if callable(reply) else reply
        reply = await reply if inspect.iscoroutine(reply) else reply
        if isinstance(reply, web.Response):
            return reply
        text = reply if isinstance(reply, str) else json.dumps(reply)
        usage = {"prompt_tokens": 1_000, "completion_tokens": 50, "total_tokens": 1_050}
        return web.json_response({"choices": [{"message": {"content": text}}], "usage": usage})


@asynccontextmanager
async def scripted_model():
    model, app = ScriptedModel(), web.Application()
    app.router.add_post("/v1/chat/completions", model.answer)
    app.router.add_get("/v1/models", model.list_models)
    runner = web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.1)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        model.url = f"http://127.0.0.1:{runner.addresses[0][1]}/v1"
        yield model
    finally:
        await runner.cleanup()

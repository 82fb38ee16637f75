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
    headers = {"retry-after-ms": "1"} | headers
    return lambda: web.json_response({"error": error}, status=status, headers=headers)


async def hang():
    await asyncio.Future()


DONE = plan(reply="All done.")


class ScriptedModel:
    """A reply is text, a JSON document, or a function that gives one of those or a response."""

    def __init__(self):
        self.will()

    def will(self, *replies, judge=None):
        """`judge` answers every call of the judge's."""
        self.replies, self.judge, self.requests, self.headers = list(replies), judge, [], []

    @property
    def options(self):
        return {"llm_url": self.url, "llm_model": "scripted"}

    def prompt(self, index=-1):
        return "\n".join(message["content"] for message in self.requests[index]["messages"])

    async def answer(self, request):
        self.requests.append(await request.json())
        self.headers.append(request.headers)
        judging = self.judge and self.prompt().startswith("You judge")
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
    runner = web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.1)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        model.url = f"http://127.0.0.1:{runner.addresses[0][1]}/v1"
        yield model
    finally:
        await runner.cleanup()

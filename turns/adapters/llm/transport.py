"""One HTTP request through the SDK, bounded in time and size."""

import asyncio
import json
import os
from functools import cache
from threading import Lock, Thread

import httpx2
import openai
from openai.types.chat import ChatCompletion
from openai.types.chat.completion_create_params import CompletionCreateParamsBase

from turns.adapters.llm.response import DeadlineError, NoResponseError, Response
from turns.adapters.llm.settings import Settings
from turns.core.reasons.models import ModelReason

CONNECT_SECONDS = 3.0
MAX_RESPONSE_BYTES = 1_000_000

# Without the lock, concurrent first calls would each start a loop. A connection works only on its own loop.
_starting = Lock()


@cache
def _event_loop(process: int) -> asyncio.AbstractEventLoop:
    """One for each process, since its thread does not survive a fork."""
    loop = asyncio.new_event_loop()
    Thread(target=loop.run_forever, name="model-calls", daemon=True).start()
    return loop


def _connect(settings: Settings) -> openai.AsyncOpenAI:
    return openai.AsyncOpenAI(
        base_url=settings.url,
        api_key=settings.key or "none",  # the SDK insists on a key; local servers ignore it
        max_retries=0,
        timeout=httpx2.Timeout(None, connect=CONNECT_SECONDS),
        # Customers' words go to the address that the operator set, and nowhere that it points on to.
        http_client=openai.DefaultAsyncHttpxClient(follow_redirects=False),
    )


class Transport:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        # By process: on a connection that it inherited, a child could be given its parent's answer.
        self._sdks = {os.getpid(): _connect(settings)}

    def post(self, request: CompletionCreateParamsBase, seconds: float) -> Response:
        """Return or raise within `seconds`.

        The SDK's time-out restarts with each byte, so only cancellation stops a slow response.
        """
        process = os.getpid()
        with _starting:
            loop = _event_loop(process)
            if process not in self._sdks:
                self._sdks[process] = _connect(self._settings)
        bounded = asyncio.wait_for(self._post(self._sdks[process], request), seconds)
        outcome = asyncio.run_coroutine_threadsafe(bounded, loop)
        try:
            return outcome.result(seconds)
        except TimeoutError:
            raise DeadlineError(ModelReason.TIMEOUT(seconds=f"{seconds:.1f}")) from None
        except (openai.APIConnectionError, httpx2.RequestError) as error:
            cause = type(error.__cause__ or error).__name__
            raise NoResponseError(ModelReason.CONNECTION_FAILED(error=cause)) from None

    async def _post(self, sdk: openai.AsyncOpenAI, request: CompletionCreateParamsBase) -> Response:
        create = sdk.chat.completions.with_streaming_response.create
        try:
            # As an extra body it goes out as it is. The SDK would walk every message to check its type.
            async with create(model=request["model"], messages=[], extra_body=request) as response:
                body = bytearray()
                async for chunk in response.iter_bytes():
                    body += chunk
                    if len(body) > MAX_RESPONSE_BYTES:
                        raise NoResponseError(ModelReason.RESPONSE_TOO_LONG(limit=f"{MAX_RESPONSE_BYTES:,}"))
                text = body.decode(errors="replace")
                return Response(response.status_code, text, completion=_parse_completion(text))
        except openai.APIStatusError as error:
            error_body = error.response.text
            if self._settings.key:
                error_body = error_body.replace(self._settings.key, "[key]")
            return Response(error.status_code, error_body, error.response.headers.get("retry-after", ""))


def _parse_completion(body: str) -> ChatCompletion | None:
    """Check only the fields that are read: compatible servers omit others that the SDK's model requires."""
    try:
        completion = ChatCompletion.construct(**json.loads(body))
        message = completion.choices[0].message
        is_text = isinstance(message.content, str | None) and isinstance(message.refusal, str | None)
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        return None
    return completion if is_text else None

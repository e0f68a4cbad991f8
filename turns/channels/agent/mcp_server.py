"""An MCP server in front of the agent's REST routes.

It is only a client of the API, so it can run beside the agent without the database or any connection's
credentials. The conversation comes from the transport, never from a tool's arguments, which a model writes.
"""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

import httpx2
import mcp_types as types
from mcp import MCPError
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server

CONVERSATION_HEADER = "Warrant-Conversation"
REPLY_TOOL = "warrant_reply"
STATUS_TOOL = "warrant_call_status"

_ID = re.compile(r"[A-Za-z0-9_-]{1,64}")
_INSTRUCTIONS = (
    "Warrant checks each tool call against the business's policy. Act on a result's `status` and `reasons`. "
    "Only `succeeded` means that something was done. Repeating a call is safe."
)

Context = ServerRequestContext[Any]


@dataclass(frozen=True)
class Caller:
    authorization: str
    conversation: str


class ApiError(Exception):
    pass


def caller_in_headers(context: Context) -> Caller:
    headers = context.request.headers if context.request else {}
    return Caller(headers.get("Authorization", ""), headers.get(CONVERSATION_HEADER, ""))


def build_server(api: httpx2.AsyncClient, caller_of: Callable[[Context], Caller]) -> Server[Any]:
    """`api` has Warrant's address as its base URL."""

    async def list_tools(
        context: Context, params: types.PaginatedRequestParams | None
    ) -> types.ListToolsResult:
        try:
            listed = await _send(api, caller_of(context), "tools/")
        except ApiError as error:
            raise MCPError(types.INVALID_REQUEST, str(error)) from None
        return types.ListToolsResult(tools=[*(_tool(**each) for each in listed["results"]), *_OWN_TOOLS])

    async def call_tool(context: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            answer = await _send(api, caller_of(context), *_route(params.name, params.arguments or {}))
        except ApiError as error:
            return types.CallToolResult(content=[types.TextContent(text=str(error))], is_error=True)
        return types.CallToolResult(
            content=[types.TextContent(text=json.dumps(answer, ensure_ascii=False))],
            structured_content=answer,
            is_error=answer.get("status") in ("blocked", "failed") or answer.get("verdict") == "veto",
        )

    return Server(
        "warrant",
        version=version("warrant-console"),
        instructions=_INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


def _route(tool: str, arguments: dict[str, Any]) -> tuple[str, dict[str, Any] | None]:
    if tool == REPLY_TOOL:
        return "replies/", {"text": arguments.get("text")}
    if tool != STATUS_TOOL:
        return "calls/", {"tool": tool, "arguments": arguments}
    if not _ID.fullmatch(str(arguments.get("id", ""))):
        raise ApiError("Give the `id` of an earlier call.")
    return f"calls/{arguments['id']}/", None


async def _send(
    api: httpx2.AsyncClient, caller: Caller, route: str, body: dict[str, Any] | None = None
) -> Any:
    if not _ID.fullmatch(caller.conversation):
        raise ApiError(
            f"Name the conversation with the header {CONVERSATION_HEADER}, or with --conversation."
        )
    try:
        response = await api.request(
            "GET" if body is None else "POST",
            f"api/v1/conversations/{caller.conversation}/{route}",
            json=body,
            headers={"Authorization": caller.authorization},
        )
        answer = response.json()
    except (httpx2.HTTPError, ValueError) as error:
        raise ApiError(
            f"Warrant gave no answer ({type(error).__name__}). It is safe to call again."
        ) from None
    if response.is_error:
        raise ApiError(answer.get("detail", response.reason_phrase))
    return answer


def _tool(
    name: str, description: str, parameters: dict[str, Any], read_only: bool, **newer: Any
) -> types.Tool:
    annotations = types.ToolAnnotations(read_only_hint=read_only)
    return types.Tool(name=name, description=description, input_schema=parameters, annotations=annotations)


def _one_text(name: str) -> dict[str, Any]:
    return {"type": "object", "properties": {name: {"type": "string"}}, "required": [name]}


_OWN_TOOLS = (
    _tool(
        REPLY_TOOL,
        "Sends a reply to the customer, or returns why it may not be sent.",
        _one_text("text"),
        False,
    ),
    _tool(STATUS_TOOL, "Gives an earlier call's status as it stands now.", _one_text("id"), True),
)

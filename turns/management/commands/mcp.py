import os
import socket
from typing import Any

import anyio
import httpx2
import uvicorn
from django.core.management.base import CommandError, CommandParser
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from turns.channels.agent.mcp_server import Caller, build_server, caller_in_headers
from turns.management.base import WarrantCommand

TIMEOUT_SECONDS = 30  # longer than the API waits for a turn


class Command(WarrantCommand):
    help = "Serve a playbook's tools to an outside agent over MCP, in front of a running Warrant."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--url", required=True, help="where Warrant is served")
        transport = parser.add_mutually_exclusive_group(required=True)
        transport.add_argument(
            "--conversation", metavar="ID", help="serve it over stdio, with the key in WARRANT_AGENT_KEY"
        )
        transport.add_argument("--port", type=int, metavar="N", help="serve streamable HTTP")
        parser.add_argument("--host", default="127.0.0.1", help="with --port; default: %(default)s")

    def handle(
        self, *args: Any, url: str, conversation: str | None, port: int, host: str, **options: Any
    ) -> None:
        if not url.startswith(("http://", "https://")):
            raise CommandError("--url must start with http:// or https://.")
        api = httpx2.AsyncClient(base_url=url, timeout=TIMEOUT_SECONDS)
        if conversation is None:
            self._serve_http(build_server(api, caller_in_headers), host, port)
            return
        if not (key := os.environ.get("WARRANT_AGENT_KEY")):
            raise CommandError("Set WARRANT_AGENT_KEY to a key from `warrant add_key NAME --agent`.")
        anyio.run(_serve_stdio, build_server(api, lambda context: Caller(f"Bearer {key}", conversation)))

    def _serve_http(self, server: Server[Any], host: str, port: int) -> None:
        try:
            listener = socket.create_server((host, port))
        except (OSError, OverflowError) as error:
            raise CommandError(f"Cannot listen on {host}:{port}: {error}") from None
        self.stdout.write(f"MCP is served at http://{host}:{listener.getsockname()[1]}/mcp")
        self.stdout.flush()
        app = server.streamable_http_app(host=host, stateless_http=True, json_response=True)
        uvicorn.Server(uvicorn.Config(app, log_config=None)).run(sockets=[listener])


async def _serve_stdio(server: Server[Any]) -> None:
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())

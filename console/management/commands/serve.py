from typing import Any

from django.core.management.base import CommandParser

from console.site import server
from turns.management.base import WarrantCommand


class Command(WarrantCommand):
    help = "Serve the console and the API."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, default=server.PORT, metavar="N", help="default: %(default)s")
        parser.add_argument("--host", default=server.LOOPBACK, metavar="H", help="default: %(default)s")

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        server.serve(port, host, ready=self.announce)

    def announce(self, url: str) -> None:
        self.stdout.write(f"Warrant is serving at {url}")
        self.stdout.flush()

import threading
from typing import Any

from django.core.management.base import CommandParser

from console.demo.mailbox import serve_mailbox
from console.site import server
from turns.management.base import WarrantCommand


class Command(WarrantCommand):
    help = "Run a mail server on this machine that shows each e-mail on a page instead of delivering it."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, default=8025, metavar="N", help="of the page; default: 8025")
        parser.add_argument("--smtp-port", type=int, default=1025, metavar="N", help="default: 1025")

    def handle(self, *args: Any, port: int, smtp_port: int, **options: Any) -> None:
        _, port = server.free_address(port)
        _, smtp_port = server.free_address(smtp_port, option="--smtp-port")
        with serve_mailbox(smtp_port, port) as mailbox:
            self.stdout.write(f"Set WARRANT_SMTP_URL={mailbox.smtp_url} and read mail at {mailbox.page_url}")
            self.stdout.flush()
            threading.Event().wait()

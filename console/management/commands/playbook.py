import json
from argparse import ArgumentParser
from collections.abc import Sized
from typing import Any

from django.db import transaction

from console.playbooks.connections import unset_connections
from console.playbooks.files import imported_tools, loaded_version, read_source
from console.playbooks.identity_warnings import identity_warnings
from turns.core.engine.identity import needs_proof
from turns.core.lint import check_playbook
from turns.core.lint.examples import example_warnings
from turns.core.playbook.errors import MAX_MISTAKES, PlaybookError
from turns.core.playbook.model import Playbook
from turns.core.playbook.openapi.operations import name_for
from turns.core.playbook.schema import playbook_schema
from turns.core.reasons.audit import AuditReason
from turns.management.base import WarrantCommand
from turns.store.audit_log import COMMAND_LINE, audit
from turns.store.identity_codes import identity_check
from turns.store.models import AuditEntry
from turns.store.playbooks import activate


class Command(WarrantCommand):
    help = "Check a playbook, load it, import tools from OpenAPI, or print the format's JSON Schema."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        actions.add_parser("check", help="report its mistakes").add_argument(
            "file", metavar="FILE", help="a YAML file, example:NAME, or a loaded playbook's name"
        )
        actions.add_parser("load", help="check, store and activate it").add_argument(
            "file", metavar="FILE", help="a YAML file, or example:NAME"
        )
        importing = actions.add_parser("import", help="print an OpenAPI 3 description's operations as tools")
        importing.add_argument("file", metavar="FILE", help="JSON or YAML")
        importing.add_argument("--connection", type=name_for, help="its name; by default the API's title")
        importing.add_argument(
            "--only", action="append", default=[], help="an operation's id, path or tag; * matches anything"
        )
        actions.add_parser("schema", help="print the JSON Schema for editors")

    def handle(self, *args: str, action: str, file: str = "", **options: Any) -> None:
        if action == "schema":
            self.stdout.write(json.dumps(playbook_schema(), indent=2))
            return
        if action == "import":
            self.stdout.write(imported_tools(file, options["connection"], options["only"]))
            return
        version = loaded_version(file) if action == "check" else None
        try:
            source = version.source if version else read_source(file)
            playbook = check_playbook(source, file)
        except PlaybookError as error:
            self.stderr.write(str(error))
            count = len(error.mistakes)
            self.stderr.write(
                f"Stopped at {count} mistakes." if count == MAX_MISTAKES else f"{_count(count, 'mistake')}."
            )
            raise SystemExit(1) from None
        if action == "check":
            self._warn(*example_warnings(playbook), *identity_warnings(playbook))
            self.stdout.write(f"{file}: no mistakes. {_summary(playbook)}")
        else:
            self._load(playbook, source)

    def _load(self, playbook: Playbook, source: str) -> None:
        with transaction.atomic():
            version = activate(playbook, source)
            audit(
                COMMAND_LINE,
                AuditEntry.Act.PLAYBOOK,
                version.name,
                detail=AuditReason.VERSION(number=version.number),
            )
        self.stdout.write(f"{version.name} version {version.number} is active.")
        for connection, setting in unset_connections(playbook).items():
            self._warn(f"{setting} is not set here. The server needs it to reach `{connection}`.")
        if needs_proof(playbook) and identity_check() == "no_mail":
            self._warn(
                "WARRANT_SMTP_URL is not set here. With no mail server, no code can prove a typed "
                "identity, so a person takes over unless the channel vouches for the customer."
            )
        self._warn(*identity_warnings(playbook))

    def _warn(self, *warnings: str) -> None:
        for warning in warnings:
            self.stderr.write(f"Warning: {warning}", self.style.WARNING)


def _summary(playbook: Playbook) -> str:
    parts: dict[str, Sized] = {
        "task": playbook.tasks,
        "slot": playbook.slots,
        "tool": playbook.tools,
        "answer": playbook.answers,
    }
    return f"{playbook.name} has {', '.join(_count(len(part), noun) for noun, part in parts.items())}."


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"

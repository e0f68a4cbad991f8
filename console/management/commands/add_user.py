import sys
from getpass import getpass
from typing import Any

from django.core.management.base import CommandError, CommandParser

from console.accounts.forms import UserForm, summary
from console.models import Role
from turns.core.reasons.audit import AuditReason
from turns.management.base import WarrantCommand
from turns.store.audit_log import COMMAND_LINE, audit
from turns.store.models import AuditEntry


class Command(WarrantCommand):
    help = "Add a user. Asks for the password, or reads it as one line from standard input."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", metavar="NAME")
        parser.add_argument("--role", required=True, choices=Role.values)
        parser.add_argument("--no-password", action="store_true", help="the user only acts through API keys")

    def handle(self, *args: Any, name: str, role: str, no_password: bool, **options: Any) -> None:
        # The name is checked first, so that nobody types a password twice for nothing.
        form = _checked({"username": name, "role": role})
        if not no_password:
            form = _checked({"username": name, "role": role, "password": _read_password()})
        person = form.save()
        audit(COMMAND_LINE, AuditEntry.Act.USER, person.username, detail=AuditReason.USER_ADDED(role=role))
        self.stdout.write(f"Added {person.username} as {role}.")


def _checked(fields: dict[str, str]) -> UserForm:
    form = UserForm(fields)
    if not form.is_valid():
        raise CommandError(summary(form))
    return form


def _read_password() -> str:
    if sys.stdin.isatty():
        password = getpass("Password: ")
        if password != getpass("Password again: "):
            raise CommandError("The two passwords differ.")
    else:
        password = sys.stdin.readline().rstrip("\r\n")
    if not password:
        raise CommandError("The password is empty. For a user who only uses the API, pass --no-password.")
    return password

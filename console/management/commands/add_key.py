from typing import Any

from django.core.management.base import CommandError, CommandParser

from console.accounts.forms import KeyForm, summary
from console.models import Key
from turns.core.reasons.audit import AuditReason
from turns.management.base import WarrantCommand
from turns.store.audit_log import COMMAND_LINE, audit
from turns.store.models import AuditEntry


class Command(WarrantCommand):
    help = "Create an API key and print it. It cannot be shown again."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", metavar="NAME", help="the program that will use the key")
        kind = parser.add_mutually_exclusive_group()
        kind.add_argument("--user", metavar="NAME", help="the user that the key acts as")
        kind.add_argument("--vouches", action="store_true", help="let a channel say who a customer is")
        kind.add_argument("--agent", action="store_true", help="for an outside agent")

    def handle(
        self, *args: Any, name: str, user: str | None, vouches: bool, agent: bool, **options: Any
    ) -> None:
        form = KeyForm({"name": name, "user": user, "vouches": vouches, "agent": agent})
        if not form.is_valid():
            raise CommandError(summary(form))
        key, secret = Key.objects.issue(**form.cleaned_data)
        audit(COMMAND_LINE, AuditEntry.Act.KEY, key.hint, detail=AuditReason.KEY_CREATED(holder=key.holder))
        self.stdout.write(secret)

from typing import Any

from django.core.management.base import CommandError, CommandParser
from django.utils import timezone

from turns.management.base import WarrantCommand
from turns.privacy.customer_search import Match, conversations_of_customer
from turns.privacy.erasure import erase
from turns.store.audit_log import COMMAND_LINE
from turns.store.models import Conversation

_KEPT = {"other": "it is another customer's", "possible": "only a name or street matches"}


class Command(WarrantCommand):
    help = "Erase a conversation for good. One with unsettled work is erased as soon as that ends."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("conversation", metavar="ID")
        parser.add_argument("--customer", action="store_true", help="and this customer's other conversations")

    def handle(self, *args: Any, conversation: str, customer: bool, **options: Any) -> None:
        found = Conversation.objects.filter(id=conversation).first()
        if found is None:
            raise CommandError(f"There is no conversation {conversation}.")
        for match in conversations_of_customer(found) if customer else [Match(found, "theirs", ())]:
            each = match.conversation.id
            if match.owner != "theirs":
                result = f"kept, as {_KEPT[match.owner]}. Read it, and erase it by its id if need be"
            elif erase(each, COMMAND_LINE, timezone.now()):
                result = "erased"
            else:
                result = "will be erased when its open work is settled"
            self.stdout.write(f"{each}: {result}")

from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.utils import timezone

from turns.privacy.customer_search import conversations_of_same_customer
from turns.privacy.erasure import erase
from turns.store.audit_log import COMMAND_LINE
from turns.store.models import Conversation


class Command(BaseCommand):
    help = "Erase a conversation for good. One with unsettled work is erased as soon as that ends."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("conversation", metavar="ID")
        parser.add_argument("--customer", action="store_true", help="and this customer's other conversations")

    def handle(self, *args: Any, conversation: str, customer: bool, **options: Any) -> None:
        found = Conversation.objects.filter(id=conversation).first()
        if found is None:
            raise CommandError(f"There is no conversation {conversation}.")
        for each in conversations_of_same_customer(found) if customer else [found]:
            gone = erase(each.id, COMMAND_LINE, timezone.now())
            self.stdout.write(
                f"{each.id}: {'erased' if gone else 'will be erased when its open work is settled'}"
            )

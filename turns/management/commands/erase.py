from typing import Any

from django.core.management.base import CommandError, CommandParser
from django.utils import timezone

from turns.management.base import WarrantCommand
from turns.privacy.customer_search import conversations_of_customer, lost_writes_of
from turns.privacy.erasure import erase_even_if_lost
from turns.store.audit_log import COMMAND_LINE
from turns.store.lost_writes import key_of, with_values
from turns.store.models import Conversation

_KEPT = {"other": "it is another customer's", "possible": "only a name or street matches"}


class Command(WarrantCommand):
    help = "Erase a conversation for good. One with unsettled work is erased as soon as that ends."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("conversation", metavar="ID")
        parser.add_argument("--customer", action="store_true", help="and this customer's other conversations")

    def handle(self, *args: Any, conversation: str, customer: bool, **options: Any) -> None:
        found = Conversation.objects.filter(id=conversation).first()
        if found is None and not with_values().filter(conversation_id=conversation).exists():
            raise CommandError(f"There is no conversation {conversation}.")
        if not customer:
            self._erase(conversation)
            return
        if found is None:
            raise CommandError(f"A restore lost {conversation}. Erase it alone, or name another of theirs.")
        matches = conversations_of_customer(found)
        lost = [hold.conversation_id for hold in lost_writes_of(matches)]
        for each in dict.fromkeys([*(m.conversation.id for m in matches if m.owner == "theirs"), *lost]):
            self._erase(each)
        for match in matches:
            if match.owner != "theirs" and match.conversation.id not in lost:
                result = f"kept, as {_KEPT[match.owner]}. Read it, and erase it by its id if need be"
                self.stdout.write(f"{match.conversation.id}: {result}")

    def _erase(self, conversation_id: str) -> None:
        if not erase_even_if_lost(conversation_id, COMMAND_LINE, timezone.now()):
            result = "will be erased when its open work is settled"
        elif kept := ", ".join(map(key_of, with_values().filter(conversation_id=conversation_id))):
            result = f"values of writes lost in a restore are kept until a supervisor settles them: {kept}"
        else:
            result = "erased"
        self.stdout.write(f"{conversation_id}: {result}")

from typing import Any

from django.core.management.base import BaseCommand, CommandError

from turns.store.models import Conversation
from turns.store.verifying import first_mismatch


class Command(BaseCommand):
    help = "Fold all stored events again and compare the result with every stored version."

    def handle(self, *args: Any, **options: Any) -> None:
        conversations = versions = bad = 0
        for conversation in Conversation.objects.order_by("id").iterator():
            conversations += 1
            versions += conversation.version + 1
            if mismatch := first_mismatch(conversation):
                bad += 1
                self.stderr.write(f"{conversation.id}: {mismatch}")
        if bad:
            raise CommandError(f"{bad} of {conversations} conversations do not match their history.")
        self.stdout.write(f"{conversations} conversations and {versions} versions match their history.")

from typing import Any

from django.core.management.base import CommandError

from turns.management.base import WarrantCommand
from turns.store.models import Conversation
from turns.store.verify import changed_playbooks, first_mismatch

PROGRESS_EVERY = 500


class Command(WarrantCommand):
    help = "Check each conversation's hash chain, and fold its events again into every stored version."

    def handle(self, *args: Any, **options: Any) -> None:
        bad = [
            f"playbook {each.name}, version {each.number}: its text was changed"
            for each in changed_playbooks()
        ]
        for line in bad:
            self.stderr.write(line)
        total, done, versions = Conversation.objects.count(), 0, 0
        for done, conversation in enumerate(Conversation.objects.order_by("id").iterator(), 1):
            versions += conversation.version + 1
            mismatch = first_mismatch(conversation)
            # It may have been erased while it was being read.
            if mismatch and Conversation.objects.filter(id=conversation.id).exists():
                bad.append(f"{conversation.id}: {mismatch}")
                self.stderr.write(bad[-1])
            if done % PROGRESS_EVERY == 0:
                self.stdout.write(f"{done} of {total} conversations checked")
        if bad:
            raise CommandError(f"{len(bad)} do not match their history. The first: {bad[0]}")
        self.stdout.write(f"{done} conversations and {versions} versions match their history.")

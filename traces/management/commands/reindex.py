from typing import Any

from django.core.management.base import CommandError
from pydantic import ValidationError

from traces.index.rebuild import recount_totals, reindex_conversation
from traces.models import Entry
from turns.management.base import WarrantCommand
from turns.store.models import Conversation

PROGRESS_EVERY = 1000


class Command(WarrantCommand):
    help = "Rebuild the search index and the overview's totals from history. Warrant can keep running."

    def handle(self, *args: Any, **options: Any) -> None:
        done = unreadable = 0
        after = ""
        ids = Conversation.objects.order_by("id").values_list("id", flat=True)
        while batch := list(ids.filter(id__gt=after)[:PROGRESS_EVERY]):
            if after:
                self.stdout.write(f"{done} conversations so far")
            for conversation_id in batch:
                try:
                    reindex_conversation(conversation_id)
                    done += 1
                except Conversation.DoesNotExist:
                    continue  # erased meanwhile
                except (KeyError, ValidationError):
                    unreadable += 1
                    self.stderr.write(f"{conversation_id}: part of its history is missing or unreadable")
            after = batch[-1]
        recount_totals()
        self.stdout.write(f"Indexed {Entry.objects.count()} turns of {done} conversations.")
        if unreadable:
            raise CommandError(
                f"{unreadable} conversations were left as they were. Run `warrant verify_history`."
            )

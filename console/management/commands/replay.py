from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from console.playbooks.files import checked_playbook
from console.site import database
from traces.replay import ResultGroup, recorded_count, replay, summarise
from traces.replay.run import DEFAULT_LIMIT
from turns.management.base import WarrantCommand
from turns.store import playbooks

_EXAMPLES_SHOWN = 3


class Command(WarrantCommand):
    help = "Run recorded conversations under another playbook, with no model call and no side effect."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", help="a YAML file, or example:NAME")
        parser.add_argument(
            "--limit",
            type=int,
            default=DEFAULT_LIMIT,
            help=f"how many of the latest (default {DEFAULT_LIMIT})",
        )
        parser.add_argument("--all", action="store_true", help="list every conversation that differs")

    def handle(self, *args: str, file: str, limit: int, **options: Any) -> None:
        if not 1 <= limit < 10**9:
            raise CommandError("--limit takes a number of conversations, from 1 up.")
        candidate = checked_playbook(file)
        if problem := database.problem():
            raise CommandError(problem)
        try:
            playbooks.active_id(candidate.name)
        except playbooks.UnknownPlaybookError as error:
            raise CommandError(error) from None
        summary = summarise(replay(candidate, limit))
        for group in (*summary.groups, *summary.obstacles):
            self._list(group, len(group.results) if options["all"] else _EXAMPLES_SHOWN)
        if (left := recorded_count(candidate.name) - limit) > 0:
            self.stdout.write(f"Older conversations left out: {left:,}. Raise --limit to include them.")
        for line in (summary.headline, *summary.notes):
            self.stdout.write(line)

    def _list(self, group: ResultGroup, most: int) -> None:
        self.stdout.write(group.text)
        for result in group.results[:most]:
            if found := result.divergence:
                already = " (under the active version too)" if result.already else ""
                self.stdout.write(f"  {result.conversation}, turn {found.turn}{already}")
                self.stdout.write(f"    recorded  {found.recorded}")
                if found.replayed:
                    self.stdout.write(f"    replayed  {found.replayed}")
            else:
                self.stdout.write(f"  {result.conversation}")
        if len(group.results) > most:
            self.stdout.write(f"  and {len(group.results) - most:,} more, which --all lists")
        self.stdout.write("")

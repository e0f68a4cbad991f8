from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError
from django.utils.timesince import timesince

from console.switches.board import describe_write
from turns.core.contracts.statuses import AttemptStatus
from turns.management.base import WarrantCommand
from turns.pipeline.pause import PauseError, pause, resume
from turns.pipeline.ports import site_ports
from turns.privacy.masking import Masker
from turns.store.audit_log import COMMAND_LINE, audit
from turns.store.models import AttemptRecord, AuditEntry, ForcedApproval, Pause
from turns.store.models.personal import masked_by
from turns.store.switches import is_switched_off, released_by


class Command(WarrantCommand):
    help = "Show, pause or resume writes to other systems."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        actions.add_parser("status", help="show what is paused, and every unsettled write")
        pause_parser = actions.add_parser("pause", help="start and resend no write until `resume`")
        pause_parser.add_argument("--reason", default="", metavar="TEXT", help="shown by `status`")
        for action in (pause_parser, actions.add_parser("resume", help="lift a pause")):
            action.add_argument("--tool", default=Pause.EVERY_TOOL, metavar="NAME", help="default: all")

    def handle(self, *args: Any, action: str, **options: Any) -> None:
        try:
            if action == "pause":
                pause(options["tool"], options["reason"])
            elif action == "resume":
                self._resume(options["tool"])
        except PauseError as error:
            raise CommandError(error) from None
        if action != "status":
            audit(COMMAND_LINE, AuditEntry.Act.SWITCH, options["tool"], detail=f"writes {action}")
        self.stdout.write(
            "\n".join(map(_pause_line, Pause.objects.order_by("tool"))) or "Writes are running."
        )
        for tool in ForcedApproval.objects.order_by("tool").values_list("tool", flat=True):
            self.stdout.write(f"Every write with {tool} needs approval.")
        if action == "status":
            unsettled = AttemptRecord.objects.filter(settled_at=None).order_by("intended_at", "key")
            self.stdout.write("\n".join(map(_write_line, unsettled)) or "No write is unsettled.")

    def _resume(self, tool: str) -> None:
        # Read first: once the pause is lifted, a worker may start them.
        released = _released_lines(tool) if is_switched_off(tool) else []
        resume(tool)
        self.stdout.write(f"Writes released: {len(released)}")
        for line in released:
            self.stdout.write(line)


def _released_lines(tool: str) -> list[str]:
    now = site_ports().now()
    # Masked, because a command's output ends up in logs and tickets.
    with masked_by(Masker(lambda conversation_id: False)):
        return [
            f"  {each.conversation_id}  {describe_write(each)}  waited {timesince(each.intended_at, now)}"
            for each in released_by(tool)
        ]


def _pause_line(row: Pause) -> str:
    broad = {Pause.EVERY_TOOL: "All writes", Pause.ASSISTANT: "The assistant and all writes"}
    which = broad.get(row.tool, f"Writes with {row.tool}")
    reason = f": {row.reason}" if row.reason else "."
    return f"{which} are paused since {row.since:%Y-%m-%d %H:%M} UTC{reason}"


def _write_line(record: AttemptRecord) -> str:
    if record.status == AttemptStatus.UNKNOWN:
        status = "unknown, needs a person" if record.needs_person else "unknown, being looked up"
    else:
        status = "sent, no answer yet" if record.started_at else "not started"
    since = f"{record.intended_at:%Y-%m-%d %H:%M}"
    return f"{since}  {record.conversation_id}  {record.key}  {record.tool}  {status}"

from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from traces.labels.calibration import record, rows_of
from traces.labels.judge_status import judge_status
from traces.labels.queue import playbooks_with_outputs
from turns.adapters import llm
from turns.adapters.llm.judge_accuracy import Agreement, MeasuringError, Row, judge_each, read_rows
from turns.management.base import WarrantCommand
from turns.management.language_model import required_models
from turns.store.playbooks import UnknownPlaybookError, active_id

PROGRESS_EVERY = 10


class Command(WarrantCommand):
    help = "Measure the judging model on the labels given in the console, and record the result."

    def add_arguments(self, parser: CommandParser) -> None:
        source = parser.add_mutually_exclusive_group()
        source.add_argument("playbook", nargs="?", help="its name; without one, every playbook with labels")
        source.add_argument(
            "--file", type=Path, help="measure on these JSON Lines instead; it never lets the judge block"
        )

    def handle(self, *args: Any, playbook: str | None, file: Path | None, **options: Any) -> None:
        models = required_models("There is no judge to measure: set WARRANT_MODEL as the server has it.")
        try:
            if file:
                self._measure(str(file), read_rows(file), models)
                self.stdout.write(
                    "Nothing is recorded: only labels given in the console let the judge block."
                )
            else:
                self._calibrate(playbook, models)
        except (MeasuringError, UnknownPlaybookError) as error:
            raise CommandError(error) from None

    def _calibrate(self, only: str | None, models: llm.Models) -> None:
        if only:
            active_id(only)  # raises a clear error for an unknown name
        names = [only] if only else playbooks_with_outputs()
        labels = {name: rows for name in names if (rows := rows_of(name))}
        if not labels:
            raise CommandError("No output has a label yet. Label some on the console's Judge page.")
        for name, rows in labels.items():
            record(models.judge, name, self._measure(name, rows, models))
            status = judge_status(name, models.judge.fingerprint)
            effect = "blocks" if status.blocks else "only records"
            self.stdout.write(f"On {name} the judge now {effect}. {status.why}")

    def _measure(self, name: str, rows: list[Row], models: llm.Models) -> Agreement:
        results = []
        for result in judge_each(rows, models.judge, models.deadline):
            results.append(result)
            if len(results) % PROGRESS_EVERY == 0 and len(results) < len(rows):
                self.stdout.write(f"{name}: {len(results)} of {len(rows)} judged")
        found = Agreement.of(results)
        unanswered = f" {found.unanswered} got no verdict, which counts as wrong." if found.unanswered else ""
        self.stdout.write(
            f"{name}: {models.judge.model} agreed with {found.agreed} of {found.labelled} labels "
            f"({found.agreed / found.labelled:.1%}). It passed {found.passed} of {found.good} good outputs "
            f"and caught {found.caught} of {found.bad} bad ones.{unanswered}"
        )
        return found

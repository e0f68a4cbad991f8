from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from console.demo.examples import EXAMPLE, EXAMPLES, example_cases
from console.playbooks.files import checked_playbook
from console.site import database
from traces.cases import CaseReport, CaseResult, kept_sources, parse_case, run_case
from traces.cases.loader import CaseError, read_case_file
from traces.cases.reports import printable
from turns.adapters import llm
from turns.core.playbook.model import Playbook
from turns.management.base import WarrantCommand
from turns.management.language_model import required_models
from turns.store import playbooks

_KEPT = "kept:"

# A case's file name, and how to get its text.
_Source = tuple[str, Callable[[], str]]


class Command(WarrantCommand):
    help = "Run regression cases and report by layer. No tool is called. Exits 1 if any case fails."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "paths",
            metavar="CASES",
            nargs="+",
            help="files, folders, example:NAME, or kept:NAME for the console's",
        )
        parser.add_argument("--playbook", metavar="FILE", help="run against this, not the active version")
        parser.add_argument("--live", action="store_true", help="let WARRANT_MODEL read, word and generate")
        parser.add_argument("--junit", metavar="FILE", type=Path, help="also write the results as JUnit XML")

    def handle(
        self,
        *args: str,
        paths: list[str],
        playbook: str | None,
        live: bool,
        junit: Path | None,
        **options: Any,
    ) -> None:
        self._given = checked_playbook(playbook) if playbook else None
        self._found: dict[str, Playbook] = {}
        models = required_models("--live needs a model. Set WARRANT_MODEL.") if live else None
        sources = dict(source for path in paths for source in _sources(path, playbook))
        report = CaseReport(results=tuple(self._run(file, read, models) for file, read in sources.items()))
        self.stdout.write(f"\n{'layer':<15}{'passed':>7}{'failed':>8}")
        for tally in report.layers:
            self.stdout.write(f"{tally.layer:<15}{tally.passed:>7}{tally.failed:>8}")
        self.stdout.write(f"\n{report.headline}")
        if junit:
            try:
                junit.parent.mkdir(parents=True, exist_ok=True)
                junit.write_bytes(report.junit())
            except OSError as error:
                raise CommandError(f"{junit} cannot be written: {error.strerror}.") from None
        if not report.passed:
            raise SystemExit(1)

    def _run(self, file: str, read: Callable[[], str], models: llm.Models | None) -> CaseResult:
        try:
            loaded = parse_case(read(), file)
            result = run_case(loaded, self._given or self._playbook(loaded.case.playbook, file), models)
        except (CaseError, CommandError) as error:
            result = CaseResult(name=file, file=file, error=str(error))
        verdict = "pass" if result.passed else "FAIL" if result.failures else "ERROR"
        self.stdout.write(f"{verdict:<6}{printable(result.name)}")
        for line in result.details.splitlines():
            self.stdout.write(f"      {line}")
        return result

    def _playbook(self, name: str, file: str) -> Playbook:
        """The active version; failing that, and for an example's own cases, the example of that name."""
        key = EXAMPLE + name if file.startswith(EXAMPLE) else name
        if key not in self._found:
            if key == name and database.problem() is None and name in playbooks.active_names():
                version = playbooks.active(name)
                self._found[key], which = version.playbook, f"{name} version {version.number}, the active one"
            elif name in EXAMPLES:
                self._found[key], which = checked_playbook(EXAMPLE + name), EXAMPLE + name
            else:
                raise CommandError(f"No playbook named `{name}` is loaded. Name its file with --playbook.")
            self.stdout.write(f"Against {which}:")
        return self._found[key]


def _sources(path: str, playbook: str | None) -> list[_Source]:
    if path.startswith(_KEPT):
        if problem := database.problem():
            raise CommandError(problem)
        found = _from_texts(
            {f"{path}/{name}": text for name, text in kept_sources(path.removeprefix(_KEPT)).items()}
        )
    elif path.startswith(EXAMPLE):
        try:
            found = _from_texts(example_cases(path.removeprefix(EXAMPLE)))
        except LookupError as error:
            raise CommandError(error) from None
    else:
        found = [(str(file), partial(read_case_file, file)) for file in _files(Path(path), playbook)]
    # An empty run would pass, and a mistyped folder would go unnoticed for good.
    if not found:
        raise CommandError(f"{path} has no case. In a folder, a case's name ends in .yaml or .yml.")
    return found


def _from_texts(texts: dict[str, str]) -> list[_Source]:
    return [(file, partial(str, text)) for file, text in texts.items()]


def _files(path: Path, playbook: str | None) -> Iterator[Path]:
    if not path.is_dir():
        yield path
        return
    own = Path(playbook).resolve() if playbook else None
    for file in sorted(path.rglob("*")):
        is_hidden = any(part.startswith(".") for part in file.relative_to(path).parts)
        if file.suffix.lower() in (".yaml", ".yml") and not (
            is_hidden or file.is_dir() or file.resolve() == own
        ):
            yield file

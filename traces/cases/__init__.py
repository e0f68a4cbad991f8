"""Regression cases: short conversations as YAML, run in a rehearsal and judged layer by layer.

    report = run_kept(candidate)                        # the cases kept with the candidate's playbook
    report = run_sources({"a.yaml": text}, candidate)   # or any others; this needs no database
    report.passed, report.headline
    report.layers                                       # (layer, passed, failed), for a small table
    for result in report.results:                       # `.name`, `.passed`, `.error`
        for failure in result.failures: ...             # `.line`, `.layer`, `.expected`, `.got`

Both run offline and write nothing. The console lists a playbook's kept cases at the route `cases:list`,
with `?playbook=NAME`.
"""

from traces.cases.grammar import Case, Layer
from traces.cases.keeping import kept_sources, run_kept
from traces.cases.loading import parse_case
from traces.cases.reporting import Failure, Report, Result
from traces.cases.running import run_case, run_sources

__all__ = [
    "Case",
    "Failure",
    "Layer",
    "Report",
    "Result",
    "kept_sources",
    "parse_case",
    "run_case",
    "run_kept",
    "run_sources",
]

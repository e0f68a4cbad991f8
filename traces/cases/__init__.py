"""Regression cases: short conversations as YAML, run in a rehearsal and judged layer by layer."""

from traces.cases.keeping import kept_sources
from traces.cases.loading import parse_case
from traces.cases.reporting import Report, Result
from traces.cases.running import run_case, run_sources

__all__ = ["Report", "Result", "kept_sources", "parse_case", "run_case", "run_sources"]

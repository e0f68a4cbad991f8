"""Regression cases: short conversations as YAML, run in a rehearsal and judged layer by layer."""

from traces.cases.loader import parse_case
from traces.cases.reports import Report, Result
from traces.cases.run import run_case, run_sources
from traces.cases.saved import kept_sources

__all__ = ["Report", "Result", "kept_sources", "parse_case", "run_case", "run_sources"]

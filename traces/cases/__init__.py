"""Regression cases: short conversations in YAML, run as a dry run and checked layer by layer."""

from traces.cases.kept_cases import kept_sources
from traces.cases.loader import parse_case
from traces.cases.reports import CaseReport, CaseResult
from traces.cases.run import run_case, run_sources

__all__ = ["CaseReport", "CaseResult", "kept_sources", "parse_case", "run_case", "run_sources"]

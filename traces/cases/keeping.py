"""Cases that stay with a playbook, and are run before another version of it is activated."""

from traces.cases.reporting import Report
from traces.cases.running import run_sources
from traces.models import KeptCase
from turns.playbook.grammar import Playbook

# All of them run while a page waits.
MAX_KEPT = 200


def kept_sources(playbook: str) -> dict[str, str]:
    """By the case's name."""
    return dict(KeptCase.objects.filter(playbook=playbook).order_by("name").values_list("name", "source"))


def run_kept(candidate: Playbook) -> Report:
    return run_sources(kept_sources(candidate.name), candidate)

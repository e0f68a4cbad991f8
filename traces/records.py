"""Loads one conversation's history in batches, to avoid a query per row."""

from collections.abc import Iterable
from functools import reduce
from operator import or_

from django.db.models import Q

from turns.core.contracts.state import Request
from turns.core.contracts.trace import FINAL_RESULTS
from turns.store.models import ClosedRequest, EvidenceRecord, Input, PlaybookVersion, Trace, Version


def mentioning(*words: str) -> Q:
    """A prefilter for versions whose events may contain one of these words. Callers must check the events."""
    return reduce(or_, (Q(events_json__contains=f'"{word}"') for word in words), Q(pk__in=[]))


class Records:
    """Each `fetch_*` is one query. Missing rows are left out without an error."""

    def __init__(self, conversation: str) -> None:
        self.conversation = conversation
        self.versions: dict[int, Version] = {}
        self.evidence: dict[str, EvidenceRecord] = {}
        self.inputs: dict[int, Input] = {}
        self.traces: dict[int | None, Trace] = {}  # by input: the commit that processed it
        self.closed: dict[str, ClosedRequest] = {}
        self.playbooks: dict[str, PlaybookVersion] = {}
        self._of_conversation = Q(conversation_id=conversation)

    def fetch_versions(self, which: Q) -> None:
        self.versions |= {row.number: row for row in Version.objects.filter(self._of_conversation, which)}

    def fetch_evidence(self, refs: Iterable[str]) -> None:
        self.evidence |= {
            row.ref: row for row in EvidenceRecord.objects.filter(self._of_conversation, ref__in=set(refs))
        }

    def fetch_inputs(self, numbers: Iterable[int]) -> None:
        self.inputs |= {
            row.number: row for row in Input.objects.filter(self._of_conversation, number__in=set(numbers))
        }

    def fetch_traces(self, inputs: Iterable[int]) -> None:
        rows = Trace.objects.filter(self._of_conversation, input__in=set(inputs), result__in=FINAL_RESULTS)
        self.traces |= {row.input: row for row in rows}

    def fetch_closed(self, scopes: Iterable[str]) -> None:
        rows = ClosedRequest.objects.filter(self._of_conversation, scope__in=set(scopes))
        self.closed |= {row.scope: row for row in rows}

    def fetch_playbooks(self, ids: Iterable[str]) -> None:
        self.playbooks |= PlaybookVersion.objects.in_bulk(set(ids))

    def in_order(self) -> list[Version]:
        return [self.versions[number] for number in sorted(self.versions)]

    def request(self, scope: str | None, version: int) -> Request | None:
        """A request as it was at a version, open or closed."""
        if (closed := self.closed.get(scope or "")) and closed.version <= version:
            return closed.request
        return self.versions[version].state.request(scope) if version in self.versions else None

    def playbook_name(self, playbook: str) -> str:
        row = self.playbooks.get(playbook)
        return f"{row.name} v{row.number}" if row else playbook

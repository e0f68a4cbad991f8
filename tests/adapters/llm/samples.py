"""The playbooks, states and parts that these tests share."""

from datetime import date

from tests import ROOT
from turns.core.contracts.replies import Fact, FactSource, Part, Purpose, Voice, WordingMode
from turns.core.contracts.state import Question, Request, State
from turns.core.playbook.loader import parse_playbook

PLAYBOOKS = ROOT / "console" / "demo" / "playbooks"
RETAIL = parse_playbook((PLAYBOOKS / "retail.yaml").read_text(encoding="utf-8"))
LEADS = parse_playbook((PLAYBOOKS / "leads.yaml").read_text(encoding="utf-8"))

TODAY = date(2026, 3, 2)
NEW = State(conversation="c1")
VOICE = Voice(language="en", tone="Warm.", courtesies=("Thank you.", "Of course."))
ORDER = Fact(key="order_id", value="#W1234567", display="#W1234567", source=FactSource.EVIDENCE)


def asking(task, kind, subject=None):
    return NEW.replace(
        requests=(Request(scope="r1", task=task, steps=()),),
        asked=Question(kind=kind, since=1, scope="r1", subject=subject),
    )


def part(*phrasings, purpose=Purpose.ASK, mode=WordingMode.CHOSEN, facts=()):
    return Part(purpose=purpose, reason="SOME_REASON", phrasings=phrasings, mode=mode, facts=facts)

"""A restore does not undo the controls that were set after the backup."""

from decimal import Decimal
from io import StringIO

import pytest

from console.demo.examples import example_source
from console.site.backups.resources import Resources
from tests.pipeline.steps import awaiting, refund
from tests.world import SAM
from turns.privacy.erasure import erase
from turns.store.models import AttemptRecord, HoldRecord
from turns.store.resources import resource_id, resource_state

STATE = """
from turns.store import playbooks
from turns.store.models import AuditEntry
print([each.subject for each in AuditEntry.objects.filter(detail="writes pause").order_by("id")])
print(playbooks.active("retail").source.endswith("# stricter\\n"))
from console.accounts.models import Authenticator, SignInPolicy
print(Authenticator.objects.get().secret, SignInPolicy.objects.get().requires_authenticator)
from turns.store.articles import active_version
print(active_version("retail").count)
"""
LATER_CONTROLS = """
from turns.store.models import ForcedApproval
ForcedApproval.objects.create(tool="cancel_pending_order")
Authenticator.objects.create(user=User.objects.get(username="sam"), secret="NEWER", last_step=1)
SignInPolicy.objects.create(requires_authenticator=True)
from django.core.management import call_command
call_command("articles", "load", "retail", "example:retail")
"""
KILLED_AT = ("call_command", "after_restore")  # before anything is carried over, and after
KILL = """
import os, pathlib
from console.site import backups
backups.{step} = lambda *args, **options: os._exit(9)
backups.restore(pathlib.Path({backup!r}), replace=True)
"""


@pytest.mark.processes
def test_switches_playbooks_and_the_audit_log_outlast_a_restore_that_is_killed(install, tmp_path):
    backup, newer = tmp_path / "backup", tmp_path / "retail.yaml"
    newer.write_text(example_source("retail") + "# stricter\n", encoding="utf-8")
    with install() as site:
        site.run_all(
            [
                ("writes", "pause", "--tool", "cancel_pending_order"),
                ("backup", str(backup)),
                ("playbook", "load", str(newer)),
                ("writes", "pause", "--tool", "issue_refund", "--reason", "fraud"),
                ("shell", "--command", LATER_CONTROLS),
            ]
        )
        for step in KILLED_AT:
            killed = site.run("shell", "--command", KILL.format(step=step, backup=str(backup)), check=False)
            assert killed.returncode == 9, killed.stderr
        for command in (("backup", str(tmp_path / "b")), ("erase", "--customer", "ada.park@example.com")):
            assert "A restore was interrupted" in site.run(*command, check=False).stderr
        assert "could not be read" not in site.run("restore", str(backup)).stdout
        printed = site.run_all([("writes", "resume"), ("shell", "--no-imports", "--command", STATE)]).stdout

    assert "Writes with issue_refund are paused" in printed
    assert "Every write with cancel_pending_order needs approval." in printed
    assert printed.splitlines()[-4:] == [
        "['cancel_pending_order', 'issue_refund']",
        "True",
        "NEWER True",
        "6",
    ]


def test_holds_and_totals_from_after_the_backup_outlast_a_restore(world):
    kept, lost = refund(world, 100), refund(world, 300)
    kept.say("yes")
    lost.say("yes")
    fraud = awaiting(world, 450)
    fraud.decide(approve=False)
    name = kept.attempts[0].write.resource
    resources = Resources.read(StringIO())
    # The backup had only the first of them.
    AttemptRecord.objects.filter(conversation_id=lost.id).delete()
    HoldRecord.objects.all().delete()

    for _ in range(2):
        resources.apply()
        state = resource_state(name, 0)
        assert (Decimal(state.total), [hold.cause for hold in state.holds]) == (400, ["rejected"])
    assert erase(fraud.id, SAM, world.time)
    assert not HoldRecord.objects.filter(resource=resource_id(name)).exists()
    assert "was not approved earlier" in refund(world, 450).say("yes")

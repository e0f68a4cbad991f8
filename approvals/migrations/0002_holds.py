"""Rejections and undismissed contradictions that were stored before holds existed now hold their resources."""

import json
from collections.abc import Iterator
from typing import Any

from django.db import migrations, models

from turns.core.contracts.base import digest


def _rejections(apps: Any) -> Iterator[dict[str, Any]]:
    inputs = apps.get_model("turns", "Input").objects
    for row in apps.get_model("turns", "ApprovalRecord").objects.filter(status="rejected").iterator():
        retries = inputs.filter(conversation_id=row.conversation_id, kind="retry_step")
        if any(json.loads(retry.payload_json)["scope"] == row.scope for retry in retries):
            continue  # staff have already chosen to try it again
        approval = json.loads(row.approval_json)
        write, number = approval["write"], int(approval["votes"][-1]["evidence"].partition(".")[0])
        decision = json.loads(inputs.get(conversation_id=row.conversation_id, number=number).payload_json)
        yield {
            "id": row.id,
            "resource": digest(write["resource"]),
            "cause": "wrong_details" if decision["reason"] == "wrong_details" else "rejected",
            "tool": row.tool,
            "amount": write["amount"] or "",
            "arguments": digest({name: each["value"] for name, each in write["arguments"].items()}),
            "conversation_id": row.conversation_id,
            "created_at": row.ended_at,
        }


def _contradictions(apps: Any) -> Iterator[dict[str, Any]]:
    dismissed = apps.get_model("approvals", "Dismissal").objects.filter(kind="contradicted").values("subject")
    attempts = apps.get_model("turns", "AttemptRecord").objects.filter(contradicted=True)
    for row in attempts.exclude(key__in=dismissed):
        yield {
            "id": row.key,
            "resource": row.resource,
            "cause": "contradicted",
            "tool": row.tool,
            "amount": json.loads(row.write_json)["amount"] or "",
            "conversation_id": row.conversation_id,
            "created_at": row.settled_at,
        }


def place_holds(apps: Any, schema_editor: Any) -> None:
    model = apps.get_model("turns", "HoldRecord")
    holds = [model(**fields) for fields in (*_rejections(apps), *_contradictions(apps))]
    model.objects.bulk_create(holds, batch_size=500)


class Migration(migrations.Migration):
    dependencies = [("approvals", "0001_initial"), ("turns", "0002_resource_holds")]

    operations = [
        migrations.AlterField(
            model_name="dismissal",
            name="kind",
            field=models.CharField(choices=[("failed", "Failed"), ("parked", "Parked")], max_length=16),
        ),
        migrations.RunPython(place_holds),
    ]

"""Converts the rows that release 0.1.0 stored.

It stands apart from the schema changes, which PostgreSQL refuses after data changes in one transaction.
"""

import json
from collections.abc import Iterator
from typing import Any

from django.db import migrations
from django.utils.crypto import salted_hmac

from turns.core.contracts.base import digest
from turns.store.models.encrypted import encrypt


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


def _place_holds(apps: Any) -> None:
    """Rejections and undismissed contradictions now hold their resources."""
    model = apps.get_model("turns", "HoldRecord")
    holds = [model(**fields) for fields in (*_rejections(apps), *_contradictions(apps))]
    model.objects.bulk_create(holds, batch_size=500)


def _encrypt_destinations(apps: Any) -> None:
    for destination in apps.get_model("turns", "Destination").objects.all():
        destination.address, destination.secret = encrypt(destination.address), encrypt(destination.secret)
        destination.save()


def _store_site_secrets(apps: Any) -> None:
    """Release 0.1.0 derived each site's secret from the secret key, and the site's server has a copy."""
    for site in apps.get_model("console", "Site").objects.all():
        derived = salted_hmac("widget identity", site.salt, algorithm="sha256").hexdigest()
        site.secret = encrypt(f"wis_{derived}")
        site.save()


def convert(apps: Any, schema_editor: Any) -> None:
    _place_holds(apps)
    _encrypt_destinations(apps)
    _store_site_secrets(apps)


class Migration(migrations.Migration):
    dependencies = [(app, "0002_release_0_2") for app in ("approvals", "console", "turns")]

    operations = [migrations.RunPython(convert)]

import csv
import io
import re

import pytest
from django.core.management import call_command
from django.db import IntegrityError, connection, transaction
from django.urls import reverse
from django.utils import translation

from approvals.models import Dismissal
from console.audit.details import describe_detail
from console.models import Key
from tests.cast import PASSWORD
from tests.console.audit.conftest import RIGHT
from tests.world import ADA
from turns.core.reasons.audit import AuditReason
from turns.store.codecs import PAYLOAD
from turns.store.models import AuditEntry, Message, PlaybookVersion
from turns.store.switches import ToolMode


def acts():
    return list(AuditEntry.objects.order_by("id").values_list("actor", "act"))


def test_every_input_that_a_person_makes_has_an_act():
    schemas = PAYLOAD.adapter.json_schema()["$defs"].values()
    kinds = [schema["properties"]["kind"] for schema in schemas if "by" in schema.get("properties", {})]
    named = {kind for schema in kinds for kind in schema.get("enum", [schema.get("const")])}
    assert "decision" in named
    assert named <= set(AuditEntry.Act.values)


def test_operators_acts_are_logged_with_ids_and_no_values(world, submitted):
    chat = world.chat()
    chat.say(f"Refund $700 on W1000007, {ADA}", "yes")
    chat.decide()
    submitted.correct("phone", RIGHT)
    assert acts() == [("sam", "decision"), ("lee", "correction")]
    logged = str(list(AuditEntry.objects.values()))
    assert chat.approvals[0].id in logged
    assert RIGHT not in logged


def test_sign_ins_users_keys_and_playbooks_are_logged(client, admin):
    client.post("/sign-in/", {"username": "admin", "password": PASSWORD})
    client.post("/keys/", {"name": "site"})
    client.post("/sign-out/")
    call_command("add_user", "maria", "--role", "support", "--no-password")
    call_command("playbook", "load", "example:leads")
    assert [act for _, act in acts()] == ["sign_in", "key", "sign_out", "user", "playbook"]


def test_the_log_filters_and_exports_as_text(signed_in, admin):
    call_command("add_user", "+maria", "--role", "support", "--no-password")
    call_command("add_key", "site")
    client = signed_in(admin)
    assert [entry.act for entry, *_ in client.get("/audit/?act=key").context["rows"]] == ["key"]
    assert client.get("/audit/?since=yesterday").status_code == 400
    exported = client.get("/audit/export/?act=user").getvalue()
    [row] = csv.DictReader(io.StringIO(exported.decode("utf-8-sig")))
    assert (exported[:3], row["subject"], row["detail"]) == (b"\xef\xbb\xbf", "'+maria", "added as support")


def test_pausing_and_resuming_writes_are_logged(db):
    for action in ("pause", "status", "resume"):
        call_command("writes", action)
    logged = AuditEntry.objects.order_by("id").values_list("detail", flat=True)
    assert list(logged) == ["writes pause", "writes resume"]


def test_an_entry_links_to_its_turn_until_the_conversation_is_erased(staff, submitted):
    submitted.correct("phone", RIGHT)
    links = (f'href="/conversations/{submitted.id}/"', f'href="/turns/{submitted.traces[-1].turn}/"')
    assert all(link in staff.get("/audit/").text for link in links)
    call_command("erase", submitted.id)
    assert not any(link in staff.get("/audit/").text for link in links)


def test_a_refused_act_is_not_logged_as_done(submitted):
    code = submitted.correct("phone", RIGHT, base_version=1)
    entry = AuditEntry.objects.get()
    assert (entry.actor, entry.act, entry.detail) == ("lee", "refused", f"correction, refused with {code}")


def test_flags_diagnosis_exports_and_backups_are_logged(staff, submitted, tmp_path):
    reply = Message.objects.filter(role="assistant").latest("number")
    flag = staff.post(f"/messages/{reply.id}/why/0/flag/", {"note": RIGHT}).url
    staff.post(f"{flag}look-up/")
    staff.post(f"{flag}answer/", {"answer": "restart"})
    staff.get(f"/turns/{reply.turn}/export/")
    staff.get("/playbooks/leads/v1/download/")
    call_command("backup", tmp_path / "backup")
    assert [act for _, act in acts()] == ["flag", "diagnosis", "diagnosis", "export", "export", "backup"]
    assert AuditEntry.objects.filter(conversation=submitted.id).count() == 4


@pytest.mark.skipif(connection.vendor != "sqlite", reason="only SQLite has REPLACE")
@pytest.mark.parametrize("table", [model._meta.db_table for model in (AuditEntry, Message, PlaybookVersion)])
def test_replace_cannot_rewrite_a_guarded_row(submitted, table):
    submitted.correct("phone", RIGHT)
    with (
        pytest.raises(IntegrityError, match="never edited"),
        transaction.atomic(),
        connection.cursor() as sql,
    ):
        sql.execute(f"REPLACE INTO {table} SELECT * FROM {table}")


def test_the_command_line_is_named_in_the_readers_language(world, signed_in, supervisor):
    call_command("erase", world.chat().id)
    for url in ("/audit/", "/playbooks/", "/playbooks/retail/"):
        page = signed_in(supervisor).get(url, headers={"Accept-Language": "zh-CN"}).text
        assert ("（命令行）" in page, "(command line)" in page) == (True, False)


def test_changes_to_a_user_are_worded_on_the_page_and_exported_as_stored(signed_in, admin, support):
    client = signed_in(admin)
    for limit in ("1500", ""):
        client.post(reverse("accounts:change_limit", args=[support.pk]), {"limit": limit})
    client.post(reverse("accounts:change_user", args=[support.pk]), {"role": "engineer", "active": "false"})
    stored = ["role=engineer is_active=False", "limit=None", "limit=1500"]
    page = client.get("/audit/?act=user", headers={"Accept-Language": "zh-CN"}).text
    shown = ["角色改为工程师; 已停用", "审批不限额", "审批额度为 1500"]
    assert re.findall(r'small" title="([^"]+)">([^<]+)', page) == list(zip(stored, shown, strict=True))
    exported = client.get("/audit/export/?act=user").getvalue().decode("utf-8-sig")
    assert [row["detail"] for row in csv.DictReader(io.StringIO(exported))] == stored


def test_no_code_in_a_detail_is_left_in_english():
    keys = (Key(), Key(vouches=True), Key(agent=True))
    details = {
        "switch": [*ToolMode, "writes pause", "writes resume"],
        "dismissal": [*Dismissal.Kind.values, "delivery"],
        "erasure": ["request", "retention"],
        "label": ["good", "bad"],
        "resend": ["message.created"],
        "verdict": ["gate", "none"],
        "user": ["role=", "is_active=True", AuditReason.USER_ADDED(role="support")],
        "key": [AuditReason.KEY_CREATED(holder=key.holder) for key in keys],
        "destination": ["name, identity_slot", AuditReason.DESTINATION_ADDED(channel="email")],
        "refused": [AuditReason.REFUSED(kind="take_over", code="NOT_OPEN")],
    }
    entries = [AuditEntry(act=act, detail=detail) for act in details for detail in details[act]]
    with translation.override("zh-hans"):
        assert [text for text in map(describe_detail, entries) if re.search("[a-z]", text)] == []


@pytest.mark.parametrize(
    ("act", "detail"),
    [("key", AuditReason.KEY_CREATED(holder="support")), ("user", "colour=red"), ("switch", "100% new")],
)
def test_a_name_or_an_unknown_detail_is_shown_as_stored(act, detail):
    assert describe_detail(AuditEntry(act=act, detail=detail)) == detail

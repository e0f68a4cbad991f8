import json

import pytest
from django.db import connection
from pydantic import ValidationError

from tests.pipeline.steps import refund
from turns.core.contracts.events import Event, Remind
from turns.core.contracts.inputs import RetryStep
from turns.core.contracts.state import Request
from turns.core.reasons.field import TEMPLATES
from turns.store import codecs, hash_chain, verify
from turns.store.models import AuditEntry, Conversation, Version
from turns.store.upgrades import FORMAT, UnknownFormatError, format_1
from turns.store.upgrades.format_1_reasons import RELEASED_WORDING


def test_every_new_record_states_its_format(world):
    refund(world).say("yes")
    for model in (Conversation, *hash_chain.HASHED_COLUMNS):
        columns = [each.name for each in model._meta.fields if each.name.endswith("_json")]
        rows = model.objects.values_list(
            *(name for name in columns if name not in ("personal_json", "harmless_json"))
        )
        texts = [text for row in rows for text in row if text != "[]"]
        assert {json.loads(text)["format"] for text in texts} == {FORMAT}, model
    assert set(Version.objects.values_list("format", flat=True)) == {FORMAT}


def test_one_function_upgrades_a_type_wherever_it_is_stored(monkeypatch):
    def rename_job(request):
        return {"task" if name == "job" else name: value for name, value in request.items()}

    monkeypatch.setitem(format_1.UPGRADES, Request, rename_job)
    old = {"scope": "r1", "job": "refund", "steps": []}
    retry = {"kind": "retry_step", "scope": "r1", "by": {"id": "1", "name": "Lee"}, "closed": old}
    reopen = {"type": "reopen", "request": old}
    stages = {"warrant": "0.1.0", "playbook": "p", "lost_events": [reopen]}
    payload = codecs.PAYLOAD.decode(json.dumps(retry))
    assert isinstance(payload, RetryStep)
    assert [
        codecs.REQUEST.decode(json.dumps(old)),
        codecs.STATE.decode(json.dumps({"conversation": "c", "requests": [old]})).requests[0],
        codecs.EVENTS.decode(json.dumps([reopen]))[0].request,
        codecs.STAGES.decode(json.dumps(stages)).lost_events[0].request,
        Request.model_validate(payload.closed),
    ] == [Request(scope="r1", task="refund", steps=())] * 5


def test_an_event_can_be_renamed_and_current_records_are_left_alone(monkeypatch):
    monkeypatch.setitem(format_1.UPGRADES, Event, lambda event: event | {"type": "remind"})
    assert codecs.EVENTS.decode('[{"type":"nudge","scope":"r1"}]') == (Remind(scope="r1"),)
    with pytest.raises(ValidationError):
        codecs.EVENTS.decode('{"format":2,"value":[{"type":"nudge","scope":"r1"}]}')


@pytest.mark.parametrize("number", [0, FORMAT + 1])
def test_an_unknown_format_is_refused(number):
    with pytest.raises(UnknownFormatError, match=f"has format {number}, but this release"):
        codecs.STATE.decode(f'{{"format":{number},"conversation":"c"}}')
    with pytest.raises(UnknownFormatError):
        _ = Version(format=number, events_json="[]").events


def test_verifying_names_a_newer_format(world):
    chat = world.chat()
    head = Conversation.objects.get(id=chat.id)
    head.state_json = '{"format":99,"conversation":"c"}'
    assert "has format 99" in verify.first_mismatch(head)


@pytest.mark.parametrize("damaged", ["", "{", "[]", '{"requests":7}', '{"format":2,'])
def test_damaged_text_is_a_validation_error_in_every_format(damaged):
    with pytest.raises(ValidationError):
        codecs.STATE.decode(damaged)


class Numbered(dict):
    def __missing__(self, name):
        return self.setdefault(name, f"x{len(self)}")


def test_every_released_wording_is_read_as_its_code():
    for code, wording in RELEASED_WORDING.items():
        params = Numbered()
        codec = codecs.AUDIT_DETAIL if code.startswith("audit.") else codecs.REASON
        reason = codec.decode(wording % params)
        assert (reason.code, reason.params) == (code, params)
        assert reason == TEMPLATES[code](**params)


def test_a_released_reason_keeps_its_subject_and_inner_reason():
    reason = codecs.REASON.decode("amount: That is not an amount of money.")
    assert reason.params["subject"] == "amount"
    assert reason.params["why"].params["kind"].code == "value.type_money"


@pytest.mark.parametrize(
    "text", ["This playbook's own reason has no value", "HTTP 409: 100% sold out", "tested"]
)
def test_other_peoples_words_stay_as_they_were_stored(text):
    read = codecs.REASON.decode(text)
    assert (type(read), read) == (str, text)


def test_a_released_audit_detail_is_upgraded_without_being_rewritten(db):
    detail = "version 2; 1 of 5 cases failed; open requests handed over"
    with connection.cursor() as cursor:
        cursor.execute(
            "INSERT INTO turns_auditentry (at, actor, actor_id, act, subject, conversation, detail) "
            "VALUES (CURRENT_TIMESTAMP, 'lee', '1', 'playbook', 'retail', '', %s)",
            [detail],
        )
        read = AuditEntry.objects.get().detail
        cursor.execute("SELECT detail FROM turns_auditentry")
        assert cursor.fetchone() == (detail,)
    assert (read, read.params["first"].code) == (detail, "audit.version")


@pytest.mark.parametrize("text", ['{"format":9,"value":1}', "The value is empty."])
def test_text_that_a_person_types_is_never_taken_for_a_code(text):
    read = codecs.REASON.decode(codecs.REASON.encode(text))
    assert (type(read), read) == (str, text)

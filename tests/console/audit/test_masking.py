import html
import json
import re

import pytest

from tests.console.audit.conftest import RIGHT, WRONG
from tests.world import ADA, SAM
from turns.core.contracts.inputs import Decision, OperatorReply
from turns.core.contracts.model_calls import ModelCall
from turns.core.readers.rule_reader import read_by_rules
from turns.core.values.masking import mask_json, mask_text
from turns.privacy.masking import Masker
from turns.store.models import AuditEntry, Input, Message
from turns.store.models.personal import masked_by

PLANTED = (
    "0013 8000",
    "00138000",
    "00139000",
    "ada.park",
    "example_2026",
    "Sample Road",
    "Example Street",
    "555-0123",
)


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("call 138 0013 8000.", "call •••••••••••••."),
        ("电话１３８００１３８０００吧", "电话•••••••••••吧"),
        ("幺三八零零幺三八零零零", "•••••••••••"),
        ("+1 (415) 555-0123", "•••••••••••••••••"),
        ("tel13800138000", "tel•••••••••••"),
        ("I'm Li.Wei@Example.com!", "I'm ••••••••••••••••••!"),
        ("josé.o'neil@exämple.com", "•" * 23),
        ("邮箱：张三@qq.com", "邮箱：•••••••••"),
        ("GET /users/ada%40example.com", "GET /users/•••••••••••••••••"),
        ("ada at example dot com, ada(at)example.com", "•" * 22 + ", " + "•" * 18),
        ("138_0013_8000 qq12345678", "••••••••••••• qq••••••••"),
        ("I was at home at 5", None),
        ("ED asked, edited", "•• asked, edited"),
        ("#W1000001, $1,200.00 or 1200000.50 on 2026-03-02", None),
        ("2026-03-02T15:00:00.123456Z trn_012345678901234567890123 REQ000001", None),
    ],
)
def test_phones_addresses_and_known_values_are_hidden_and_nothing_moves(text, masked):
    assert mask_text(text, ["Ed"]) == (masked or text)


def test_a_record_keeps_its_shape():
    record = {
        "status": "valid",
        "value": "valid",
        "amount": "10000000",
        "result": {"address": {"zip": 94110}, "n": 1},
    }
    assert json.loads(mask_json(json.dumps(record), ["valid", "94110"])) == {
        "status": "valid",
        "value": "•••••",
        "amount": "10000000",
        "result": {"address": {"zip": "•••••"}, "n": 1},
    }


@pytest.fixture
def planted(transactional_db, world, submitted):
    def echoing(context, seconds):
        call = ModelCall(model="m", prompt="p", raw=json.dumps({"quote": context.text}))
        return read_by_rules(context).replace(calls=(call,))

    def crashing(context, seconds):
        raise ValueError(f"cannot read {context.text}")

    world.swap(read=echoing)
    submitted.correct("phone", RIGHT)
    wechat, moved, refund, parked = world.chat("leads"), world.chat(), world.chat(), world.chat()
    wechat.say("想采购一批服务器", "单位在上海，电话就不留了", "example_2026", "确认")
    moved.say(
        f"Change the address on W1000002, {ADA}",
        "8 Sample Road, Austin, TX 78701",
        "yes",
        "a person please, on 415-555-0123",
    )
    moved.act(OperatorReply(text="I will ring 415-555-0123", by=SAM))
    moved.say(f"or {WRONG}")
    refund.say(f"Refund $700 on W1000007, {ADA}", "yes")
    refund.act(Decision(approval=refund.approvals[0].id, approve=False, by=SAM, comment=f"rang {WRONG}"))
    refund.say("Refund $2,500 on W1000007", "yes")
    world.swap(read=crashing)
    parked.post(f"my number is {WRONG}")
    world.wait(seconds=30)
    return submitted, wechat, moved, refund, parked


def crawl(client, most_of_a_kind=12):
    """Every page that links lead to, with its text."""
    waiting, seen, kinds = ["/conversations/", "/approvals/?show=decided"], set(), {}
    while waiting:
        url = waiting.pop(0)
        kind = re.sub(r"[a-z]{3}_[0-9a-f]+|[0-9]+|=.*", "", url)
        if url in seen or kinds.get(kind, 0) >= (2 if "?" in url else most_of_a_kind):
            continue
        seen.add(url)
        kinds[kind] = kinds.get(kind, 0) + 1
        response = client.get(url)
        assert response.status_code < 500, url
        text = html.unescape(response.getvalue().decode())
        yield url, text
        waiting += re.findall(r'href="(/(?!static|api)[^"#]*)', text)


def leaks(text):
    return [value for value in PLANTED if value in re.sub("<[^>]*>", "", text) + text]


def test_an_engineer_finds_a_planted_value_on_no_page_answer_or_export(
    planted, signed_in, api, engineer, support
):
    client = signed_in(engineer)
    pages = dict(crawl(client))
    for message in Message.objects.filter(role="assistant", text__regex="13800138000|Sample Road"):
        pages[message.id] = client.post(
            f"/messages/{message.id}/why/0/flag/", {"note": WRONG}, follow=True
        ).text
        assert "differs" not in pages[message.id]
    pages["flags"] = client.get("/flags/").text
    for turn in set(Input.objects.values_list("turn", flat=True)):
        pages[turn] = (
            client.get(f"/turns/{turn}/?open=all").text + api(engineer).get(f"/api/v1/turns/{turn}/").text
        )
    routes = [
        "approvals/",
        *(f"messages/{message.id}/why/" for message in Message.objects.filter(role="assistant")),
    ]
    routes += [
        f"conversations/{chat.id}/{tail}" for chat in planted for tail in ("", "messages/", "versions/1/")
    ]
    key = api(engineer)
    pages |= {route: key.get(f"/api/v1/{route}").text for route in routes}
    assert {url: found for url, text in pages.items() if (found := leaks(text))} == {}
    assert any("#W1000007" in text and "$700.00" in text for text in pages.values())
    unmasked = "".join(
        api(support).get(f"/api/v1/turns/{turn}/").text for turn in pages if turn.startswith("trn_")
    )
    assert leaks(unmasked) == list(PLANTED)


def test_a_reveal_is_audited_and_reaches_one_conversation_for_one_session(
    submitted, world, signed_in, engineer
):
    other = world.chat("leads")
    other.say(RIGHT)
    client = signed_in(engineer)
    assert WRONG in client.post(f"/conversations/{submitted.id}/reveal/", follow=True).text
    assert RIGHT not in client.get("/conversations/").text
    assert WRONG not in signed_in(engineer).get(f"/conversations/{submitted.id}/").text
    entry = AuditEntry.objects.get(act="reveal")
    assert (entry.actor, entry.conversation) == ("engineer", submitted.id)


def test_a_reveal_is_offered_only_while_values_are_masked(submitted, signed_in, engineer):
    client, page, offer = signed_in(engineer), f"/conversations/{submitted.id}/", "Reveal personal values"
    assert offer in client.get(page).text
    client.post(f"{page}reveal/")
    assert offer not in client.get(page).text
    assert offer not in client.get(f"{page}news/").text


def test_what_is_sent_behind_a_mask_is_stored_and_worked_unmasked(transactional_db, world):
    world.eager = True
    chat = world.chat()
    with masked_by(Masker(lambda conversation_id: False)):
        chat.post(f"Where is W1000002? {ADA}")
    assert (chat.state.slots["email"].value, chat.requests[0].lifecycle) == (ADA, "completed")


def test_a_short_value_leaves_times_and_longer_numbers_whole():
    record = {"expires_at": "2026-12-02T15:12:00Z", "text": "12, not $120.00"}
    assert json.loads(mask_json(json.dumps(record), ["12"])) == record | {"text": "••, not $120.00"}


def test_a_value_is_hidden_under_any_name_in_a_path_and_as_a_key():
    record = {
        "arguments": {"id": ADA, "code": "8 Sample Road"},
        "request": "GET /at/8%20Sample%20Road",
        "result": {ADA: 1},
    }
    masked = mask_json(json.dumps(record), ["8 Sample Road"])
    assert [word for word in ("ada", "Sample") if word in masked] == []


def test_a_message_is_hidden_whole_until_it_has_been_worked(world, signed_in, api, engineer):
    chat = world.chat("leads")
    chat.say("想采购一批服务器", "单位在上海，电话就不留了")
    turn = chat.post("微信是 example_2026").turn
    client, key = signed_in(engineer), api(engineer)

    def seen():
        urls = ("/conversations/", f"/conversations/{chat.id}/", f"/turns/{turn}/")
        routes = (f"conversations/{chat.id}/messages/", f"turns/{turn}/")
        answers = [*map(client.get, urls), *(key.get(f"/api/v1/{route}") for route in routes)]
        return "".join(answer.text for answer in answers)

    assert (leaks(seen()), "•" * 16 in seen()) == ([], True)
    world.settle()
    assert (leaks(seen()), "微信是 •" in seen()) == ([], True)


def test_an_address_told_to_a_person_is_hidden(world, signed_in, engineer):
    chat = world.chat()
    chat.take_over()
    chat.say("Send it to 8 Sample Road, Austin, TX 78701 please")
    page = signed_in(engineer).get(f"/conversations/{chat.id}/").text
    assert (leaks(page), "Send it to •" in page) == ([], True)

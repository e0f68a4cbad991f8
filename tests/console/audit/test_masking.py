import re

import pytest

from console.demo.examples import example_source
from tests.console.audit.conftest import RIGHT, WRONG
from tests.console.playbooks.pages import reviewed, save
from tests.world import ADA
from turns.core.values.masking import mask_text
from turns.privacy.masking import Masker
from turns.store.models import AuditEntry
from turns.store.models.personal import masked_by

pytestmark = pytest.mark.any_database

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


def leaks(text):
    return [value for value in PLANTED if value in re.sub("<[^>]*>", "", text) + text]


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
    assert offer not in client.get(f"{page}updates/").text


def test_what_is_sent_behind_a_mask_is_stored_and_worked_unmasked(transactional_db, world):
    world.eager = True
    chat = world.chat()
    with masked_by(Masker(lambda conversation_id: False)):
        chat.post(f"Where is W1000002? {ADA}")
    assert (chat.state.slots["email"].value, chat.requests[0].lifecycle) == (ADA, "completed")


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


def reveals():
    return [(entry.conversation, entry.detail) for entry in AuditEntry.objects.filter(act="reveal")]


def test_a_search_for_a_masked_value_is_audited_once_as_a_reveal(submitted, signed_in, engineer, support):
    client, why = signed_in(engineer), "by searching for a value that is masked"
    client.get("/turns/?q=确认")
    signed_in(support).get(f"/turns/?q={WRONG}")
    assert reveals() == []
    for _ in range(2):
        client.get(f"/turns/?q={WRONG}")
    assert reveals() == [(submitted.id, why)]
    client.get("/turns/?q=Quimby")
    assert set(reveals()) == {(submitted.id, why), ("", why)}


def test_replaying_a_draft_is_audited_as_a_reveal_unless_the_reader_sees_everything(
    submitted, signed_in, engineer, supervisor
):
    save(signed_in(engineer), example_source("leads").replace("请您核对", "请核对"), name="leads")
    reviewed(signed_in(supervisor), "d1", "leads")
    assert reveals() == []
    reviewed(signed_in(engineer), "d1", "leads")
    assert reveals() == [(submitted.id, "by replaying d1 on recorded conversations")]

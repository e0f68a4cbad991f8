import pytest

from tests.console.conversations.pages import awaiting_approval, fields, lead, url, words
from tests.world import ADA
from turns.store.models import Input

REGION = "conversation-organization_region"


@pytest.fixture
def client(signed_in, supervisor):
    return signed_in(supervisor)


def filled(client, chat, edits):
    return fields(client.get(url("correct", chat.id))) | {"reason": "misheard"} | edits


def submitted():
    corrections = Input.objects.filter(kind="correction").order_by("number")
    return [[(change.slot, change.value) for change in row.arrival.payload.changes] for row in corrections]


def test_a_correction_is_a_new_version_and_the_old_one_reads_as_before(world, client):
    chat = lead(world)
    old = chat.state.version
    response = client.post(url("correct", chat.id), filled(client, chat, {REGION: "杭州"}), follow=True)
    assert response.redirect_chain == [(url("version", chat.id, old + 1), 302)]
    assert ">correct</code>" in response.text
    assert "上海 杭州" in words(response)
    assert submitted() == [[("organization_region", "杭州")]]
    assert "单位所在地区 Valid 上海" in words(client.get(url("version", chat.id, old)))


def test_a_value_and_a_refusal_can_each_be_cleared(world, client):
    chat = lead(world)
    form = filled(client, chat, {"r1-need": ""})
    assert form.pop("declined-conversation-phone") == "on"
    client.post(url("correct", chat.id), form)
    assert chat.state.slots["phone"].status == "unknown"
    assert chat.state.requests[0].slots["need"].status == "unknown"


def test_changing_a_requests_value_cancels_its_approval(world, client):
    chat = awaiting_approval(world)
    client.post(url("correct", chat.id), filled(client, chat, {"r1-reason": "ordered by mistake"}))
    assert chat.approvals[0].status == "superseded"
    assert "Approval superseded" in words(client.get(url("detail", chat.id)))


def test_a_bad_value_is_named_at_its_field_and_everything_typed_is_kept(world, client):
    chat = lead(world)
    edits = {"conversation-phone": "12345", REGION: "杭州"}
    response = client.post(url("correct", chat.id), filled(client, chat, edits))
    assert response.status_code == 400
    assert response.context["form"].errors == {"conversation-phone": ["That is not a valid phone number."]}
    assert fields(response).items() >= (edits | {"reason": "misheard"}).items()
    assert not submitted()


@pytest.mark.parametrize(
    ("edits", "cause"),
    [
        ({"r1-order_id": "W1000002", "reason": " "}, "Say why"),
        ({}, "No value was changed"),
        ({"r1-order_id": "w1000001"}, "No value was changed"),
        ({"r1-order_id": "W1000002", "base_version": "99"}, "Bad request"),
    ],
)
def test_a_correction_needs_a_reason_a_change_and_a_version(world, client, edits, cause):
    chat = awaiting_approval(world)
    response = client.post(url("correct", chat.id), filled(client, chat, edits))
    assert response.status_code == 400
    assert cause in words(response)
    assert not submitted()


def test_a_stale_form_shows_what_changed_keeps_the_edit_and_undoes_nothing(world, client):
    chat = lead(world)
    form = filled(client, chat, {REGION: "杭州"})
    chat.say("微信是 lihua_2024")
    stale = client.post(url("correct", chat.id), form)
    assert stale.status_code == 409
    assert "Wechat — lihua_2024" in words(stale)
    assert chat.state.slots["organization_region"].value == "上海"
    client.post(url("correct", chat.id), fields(stale))
    assert submitted()[-1] == [("organization_region", "杭州")]
    assert chat.state.slots["organization_region"].value == "杭州"
    assert chat.state.slots["wechat"].value == "lihua_2024"


def test_an_edit_of_a_request_that_closed_meanwhile_is_shown_not_dropped(world, client):
    chat = awaiting_approval(world)
    form = filled(client, chat, {"r1-order_id": "W1000002"})
    chat.decide()
    stale = client.post(url("correct", chat.id), form)
    assert "(“W1000002”) no longer applies" in words(stale)
    assert fields(stale)["conversation-email"] == ADA


def test_a_double_submit_corrects_once(world, client):
    chat = lead(world)
    form = filled(client, chat, {REGION: "杭州"})
    assert client.post(url("correct", chat.id), form).url == client.post(url("correct", chat.id), form).url
    assert len(submitted()) == 1

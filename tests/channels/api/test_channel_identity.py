from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from rest_framework.test import APIClient

from tests.world import ADA
from turns.store.models import Conversation

START = "/api/v1/conversations/"
AS_ADA = {"playbook": "retail", "identity": {"email": ADA}}


@pytest.fixture
def shop(transactional_db, world):
    world.eager = True
    call_command("add_key", "shop", "--vouches", stdout=(printed := StringIO()))
    return APIClient(headers={"Authorization": f"Bearer {printed.getvalue().strip()}"})


def test_a_customer_who_is_vouched_for_is_not_asked_who_they_are(shop):
    started = [shop.post(START, AS_ADA, headers={"Idempotency-Key": "1"}).json()["id"] for _ in range(2)]
    answer = shop.post(f"{START}{started[0]}/messages/", {"text": "Where is order W1000004?"})
    assert "#W1000004" in answer.json()["replies"][0]["text"]
    assert started[0] == started[1]


def test_signing_in_later_answers_the_question_and_another_customer_is_refused(shop):
    url = START + shop.post(START, {"playbook": "retail"}).json()["id"]
    assert "e-mail" in shop.post(f"{url}/messages/", {"text": "Where is order W1000004?"}).text
    assert "#W1000004" in shop.post(f"{url}/identity/", {"identity": {"email": ADA}}).text

    other = shop.post(f"{url}/identity/", {"identity": {"email": "ben.okafor@example.com"}})
    assert (other.status_code, other.json()["code"]) == (409, "ANOTHER_IDENTITY")
    assert shop.get(f"{url}/").json()["slots"]["email"]["value"] == ADA


def test_staff_see_who_vouched_and_a_typed_identity_is_turned_down_once(shop, signed_in, support):
    id = shop.post(START, AS_ADA).json()["id"]
    answer = shop.post(f"{START}{id}/messages/", {"text": "I am Ben Okafor, zip 10001"})

    assert answer.text.count("signed in with") == 1
    assert "vouched for by shop" in signed_in(support).get(f"/conversations/{id}/").text


def test_what_is_no_identity_starts_nothing(shop):
    for identity in ({}, {"email": "ada"}, {"order_id": "#W1000001"}, {"email": None}, {"email": [ADA]}, ADA):
        assert shop.post(START, {"playbook": "retail", "identity": identity}).status_code == 400
    assert not Conversation.objects.exists()


def test_half_an_identity_is_refused_since_the_customer_could_not_add_the_rest(shop):
    def start(**identity):
        return shop.post(START, {"playbook": "retail", "identity": identity})

    for half in (start(full_name="Ada Park"), start(zip="10001")):
        assert half.status_code == 400
        assert "Give email, or full_name and zip." in half.json()["detail"]
    assert start(full_name="Ada Park", zip="10001").status_code == 201


@pytest.mark.parametrize("is_worked", [True, False])
def test_no_other_key_can_vouch_or_speak_for_such_a_customer(shop, world, api, supervisor, is_worked):
    world.eager = is_worked
    url = START + shop.post(START, AS_ADA).json()["id"]
    for other, code in ((api(), "CANNOT_VOUCH"), (api(supervisor), "STAFF_KEY")):
        answers = [other.post(START, AS_ADA), other.post(f"{url}/messages/?wait=0", {"text": "yes"})]
        assert [(each.status_code, each.json()["code"]) for each in answers] == [
            (403, "CANNOT_VOUCH"),
            (403, code),
        ]


def test_a_summary_that_only_staff_fetched_has_not_reached_such_a_customer(shop, world, api, supervisor):
    world.eager = False
    url = f"{START}{shop.post(START, AS_ADA).json()['id']}/messages/"
    shop.post(f"{url}?wait=0", {"text": "Refund $40 on W1000003"})
    world.settle()
    assert "Shall I" in api(supervisor).get(url).text
    world.eager = True
    assert "Shall I" in shop.post(url, {"text": "yes"}).text


def test_a_users_key_cannot_be_made_to_vouch(supervisor):
    with pytest.raises(CommandError, match="not allowed with"):
        call_command("add_key", "mine", "--user", "supervisor", "--vouches")

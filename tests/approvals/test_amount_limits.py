import pytest

from tests.approvals.pages import approve, card, reject, words

pytestmark = pytest.mark.any_database


@pytest.fixture
def set_limit(ask, signed_in, admin, support):
    return lambda limit: signed_in(admin).post(f"/users/{support.pk}/limit/", {"limit": limit}, follow=True)


def test_over_their_limit_a_person_can_only_reject(ask, staff, set_limit, world):
    chat = ask()
    assert 'value="639.99"' in set_limit("639.99").text
    assert "Over your limit" in words(staff.get("/approvals/"))
    shown = words(staff.get(card(chat)))
    assert "over your limit of $639.99" in shown
    assert "Approve cancellation" not in shown
    assert (approve(staff, chat).status_code, world.shop.write_requests) == (403, 0)
    assert "Rejected. Nothing was done." in words(reject(staff, chat))


@pytest.mark.parametrize("lifted", ["640", ""])
def test_the_api_holds_a_key_to_its_users_limit(ask, api, support, set_limit, world, lifted):
    url = f"/api/v1/approvals/{ask().approvals[-1].id}/decision/"
    set_limit("0")
    refused = api(support).post(url, {"decision": "approve"})
    assert (refused.status_code, refused.json()["code"], world.shop.write_requests) == (403, "OVER_LIMIT", 0)
    set_limit(lifted)
    assert api(support).post(url, {"decision": "approve"}).json()["status"] == "approved"


@pytest.mark.parametrize("limit", ["-1", "NaN", "lots", "1.005", "1e20"])
def test_a_limit_that_is_no_amount_changes_nothing(set_limit, limit):
    set_limit("500")
    page = set_limit(limit)
    assert "limit: " in words(page)
    assert 'value="500.00"' in page.text

import pytest

from tests.world import ADA


@pytest.mark.parametrize(
    ("slot", "is_verified", "contact", "vouched"),
    [
        ("email", True, {"identifier": ADA}, [ADA]),
        ("email", False, {"identifier": ADA, "email": ADA}, []),
        ("email", True, {"identifier": "user-17", "email": ADA}, []),
        ("", True, {"identifier": ADA}, []),
    ],
)
def test_only_the_identifier_that_chatwoot_verified_is_vouched_for(desk, slot, is_verified, contact, vouched):
    desk.change(identity_slot=slot)
    desk.is_verified, desk.contact = is_verified, desk.contact | contact
    desk.say("Refund $40 on order W1000003")

    assert [slot.value for slot in desk.chat.state.slots.values() if slot.vouched] == vouched


def test_a_contact_who_changes_cannot_confirm_for_the_one_who_was_vouched_for(desk, world):
    desk.change(identity_slot="email")
    desk.is_verified, desk.contact["identifier"] = True, ADA
    assert "Shall I refund $40.00" in desk.say("Refund $40 on order W1000003")
    desk.contact["identifier"] = "ben.okafor@example.com"
    desk.customer_presses("Yes")
    desk.settle()

    assert (desk.status, world.shop.ledger) == ("open", [])
    assert "Check who is writing" in desk.notes[0]

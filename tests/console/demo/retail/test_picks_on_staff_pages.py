from django.urls import reverse

from tests.console.conversations.pages import fields, url, words
from turns.store.models import Message

OPENING = "I'm Ada Park, zip 94110. I want to return the desk from W1000003"


def test_staff_read_picks_as_labels_and_engineers_read_no_name(
    transactional_db, world, signed_in, supervisor, engineer
):
    world.eager = True
    chat, staff, masked = world.chat(), signed_in(supervisor), signed_in(engineer)
    chat.say(OPENING, "the original payment method", "yes")
    card = words(staff.get(f"/approvals/{chat.approvals[0].id}/"))
    assert "Approve return of Standing Desk from order #W1000003 ($640.00)" in card
    assert "Ada Park" in card

    summary = Message.objects.get(conversation_id=chat.id, text__startswith="Shall I")
    why = reverse("traces:why", args=(summary.id, 0))
    explained = words(staff.get(why))
    assert "Standing Desk (top: oak, width: 120 cm, $640.00)" in explained
    assert "Missing link" not in explained
    turns = {reverse("traces:turn", args=(trace.turn,)) + "?open=all" for trace in chat.traces}
    for page in (why, url("detail", chat.id), *turns):
        response = masked.get(page)
        assert response.status_code == 200
        assert not [each for each in ("Ada", "Park", "94110", "Example Street") if each in response.text], (
            page
        )

    form = fields(staff.get(url("correct", chat.id)))
    edits = {"reason": "misheard", "r1-refund_method": "gift card", "r1-items": "the desk and the headphones"}
    staff.post(url("correct", chat.id), form | edits)
    assert "with $900.00 going back to your gift card" in chat.replies[-1]
    assert chat.approvals[0].status == "superseded"


def test_a_version_quotes_the_message_and_not_what_was_left_of_it(world, signed_in, supervisor):
    chat, text = world.chat(), "Return the desk from W1000003 please. My e-mail is ada.park@example.com"
    chat.say(text)
    shown = words(signed_in(supervisor).get(url("version", chat.id, 1))).partition("The stored state")[0]
    assert text in shown
    assert "words were kept" in shown
    assert "from please" not in shown

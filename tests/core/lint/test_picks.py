import re

import pytest

from tests.core.playbook.tutorial import DOCS, assert_reported, checked, edited

REFERENCE = (DOCS / "reference/playbooks.md").read_text("utf-8")
PICKS = re.search(r"### Picks.*?```yaml\n(.*?)```", REFERENCE, re.DOTALL)[1]
HOTEL = f"""format: 1
name: hotel
language: en
identity: [email]
{PICKS}  email: {{type: email, label: e-mail address, scope: conversation, ask: What is your e-mail address?}}
tools:
  get_booking: {{connection: desk, effect: read, arguments: {{email: {{}}}}}}
  get_hotel: {{connection: desk, effect: read}}
  get_room: {{connection: desk, effect: read, arguments: {{number: {{}}}}}}
tasks:
  move:
    label: move
    examples: [another room]
    steps:
      - collect: email
      - {{read: get_booking, as: booking, identifies: true}}
      - {{read: get_hotel, as: hotel}}
      - collect: [rooms, new_rooms]
      - {{read: get_room, for_each: rooms, with: {{number: each.number}}}}
      - report: You chose {{new_rooms}}.
"""


def test_the_references_example_has_no_mistakes():
    assert checked(HOTEL).slots["new_rooms"].for_each == "rooms"


@pytest.mark.parametrize(
    ("old", "new", "line", "saying"),
    [
        ("    from: booking.rooms\n", "", "rooms:", "a `pick` slot needs `from`"),
        ("from: booking.rooms", "from: bookng.rooms", "bookng", "Did you mean `booking`"),
        ("many: true", "many: true\n    scope: conversation", "scope", "belongs to the request"),
        (
            'show: "{this.name} ({this.features})"',
            "show: a room",
            "a room",
            "every option would read the same",
        ),
        ("    many: true\n", "", "for_each", "not a pick with `many: true`"),
        ("for_each: rooms\n", "for_each: rooms\n    many: true\n", "for_each", "do not go together"),
        ("type: email,", "type: email, many: true,", "type: email", "`many` does not fit the type `email`"),
        ("      - {read: get_hotel, as: hotel}\n", "", "hotel.rooms", "unknown name `hotel`"),
        (
            "[rooms, new_rooms]",
            "[new_rooms, rooms]",
            "for_each",
            "`rooms` is used before any step provides it",
        ),
        ("get_room, for_each: rooms,", "get_room,", "get_room,", "`each` has no meaning here"),
        ("You chose {new_rooms}", "You chose {this.name}", "You chose", "`this` has no meaning here"),
        ("You chose {new_rooms}", "You chose {rooms.name}", "You chose", "`rooms` has no field"),
        ("Sorry, I can't offer {this}.", "I have booked {this}.", "ROOM_TAKEN", "the validator would veto"),
        ("as: hotel}", "as: hotel, identifies: true}", "get_hotel,", "one lookup by the customer's identity"),
    ],
)
def test_a_mistake_in_a_pick_is_named_at_its_line(old, new, line, saying):
    assert_reported(edited(old, new, source=HOTEL), line, saying, alone=False)

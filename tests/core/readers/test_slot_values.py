# ruff: noqa: E501
# The tables keep each case on one line.
import pytest

from tests.core.readers.conversations import LEADS, OPENING, RETAIL, TODAY, during, understood
from turns.core.playbook.loader import parse_playbook
from turns.core.playbook.slot_values import BadValue, parse_value, show_value

BOOKINGS = parse_playbook("""
format: 1
name: bookings
language: en
currency: JPY
slots:
  arrival: {type: date, label: arrival, cues: [from], ask: "When?"}
  departure: {type: date, label: departure, cues: [until], ask: "Until when?"}
  hour: {type: time, label: time, ask: "What time?"}
  guests: {type: number, label: guests, words: [people], min: 1, max: 8, ask: "How many?"}
  deposit: {type: money, label: deposit, ask: "How much?"}
  city: {type: place, label: city, ask: "Where?"}
  guest: {type: text, label: guest's name, ask: "For whom?"}
  wish: {type: text, label: wish, ask: "Anything special?"}
  goal: {type: text, label: destination, ask: "Where to?"}
tasks:
  book: {label: booking, examples: [book a room], steps: [{collect: [arrival, departure, hour, guests, deposit, city, guest, wish, goal]}]}
""")
HOME = {
    "address1": "12 Main St",
    "address2": "",
    "city": "Denver",
    "state": "CO",
    "zip": "80279",
    "country": "USA",
}


def slot_of(name):
    return next(
        (playbook.slots[name], playbook) for playbook in (RETAIL, LEADS, BOOKINGS) if name in playbook.slots
    )


@pytest.mark.parametrize(
    ("name", "raw", "value"),
    [
        ("amount", "200", "200.00"),
        ("amount", 19.9, "19.90"),
        ("amount", " $1,200.5 ", "1200.50"),
        ("amount", "two hundred bucks", "200.00"),
        ("deposit", "5000", "5000"),
        ("guests", "three", "3"),
        ("guests", 2.0, "2"),
        ("arrival", "2026-03-05", "2026-03-05"),
        ("arrival", "tomorrow", "2026-03-03"),
        ("hour", "5 pm", "17:00"),
        ("hour", "10:30", "10:30"),
        ("email", "Li.Wei@Example.com", "li.wei@example.com"),
        ("phone", "+86 138 0013 8000", "13800138000"),
        ("phone", 13800138000, "13800138000"),
        ("phone", "(021) 6123-4567", "02161234567"),
        ("phone", "+44 20 7946 0958", "+442079460958"),
        ("order_id", "ｗ１２３４５６７", "#W1234567"),
        ("wechat", "Li-Wei_88", "Li-Wei_88"),
        ("reason", "By Accident", "ordered by mistake"),
        ("organization_region", " 余姚 ", "余姚"),
        ("need", " 50台服务器，带安装 ", "50台服务器，带安装"),
        ("address", "12 Main St, Denver, Colorado 80279", HOME),
        ("address", {"address1": "12 Main St", "city": "Denver", "state": "co", "zip": 80279}, HOME),
        ("address", HOME | {"address2": "Suite 5"}, HOME | {"address2": "Suite 5"}),
    ],
)
def test_a_value_has_one_form_and_reads_back_from_how_it_is_shown(name, raw, value):
    slot, playbook = slot_of(name)
    assert parse_value(slot, raw, playbook, TODAY) == value
    assert parse_value(slot, value, playbook, TODAY) == value
    assert parse_value(slot, show_value(slot, value, playbook), playbook, TODAY) == value


@pytest.mark.parametrize(
    ("name", "raw", "doubt", "cause"),
    [
        ("amount", "10.999", "invalid", "2 decimal places"),
        ("deposit", "10.5", "invalid", "0 decimal places"),
        ("amount", "-5", "invalid", "negative"),
        ("amount", "€5", "invalid", "not EUR"),
        ("amount", float("nan"), "invalid", "not an amount"),
        ("amount", "Infinity", "invalid", "not an amount"),
        ("amount", True, "invalid", "text or a number"),
        ("amount", "5 or 6", "invalid", "not an amount"),
        ("amount", "about $200", "vague", "not exact"),
        ("amount", "0", "out_of_range", "at least 0.01"),
        ("amount", "100000.01", "out_of_range", "at most 100000"),
        ("deposit", "9" * 40, "out_of_range", "15 digits"),
        ("guests", "9", "out_of_range", "at most 8"),
        ("arrival", "2026-02-30", "invalid", "not a date"),
        ("hour", "5 o'clock", "ambiguous", "05:00 or 17:00"),
        ("email", "li.wei", "invalid", "e-mail address"),
        ("phone", "1380013800", "invalid", "phone number"),
        ("order_id", "W123", "invalid", "order number"),
        ("reason", "too expensive", "invalid", "no longer needed, ordered by mistake"),
        ("organization_region", "123", "invalid", "name"),
        ("need", "  ", "invalid", "empty"),
        ("need", "a\x00b", "invalid", "control character"),
        ("need", "长" * 501, "out_of_range", "500 characters"),
        ("address", "12 Main St", "invalid", "zip code"),
        ("address", HOME | {"state": "ZZ"}, "invalid", "state"),
        ("address", HOME | {"country": "Atlantis"}, "invalid", "country"),
        ("address", HOME | {"floor": "2"}, "invalid", "floor"),
    ],
)
def test_a_bad_value_is_refused_with_its_cause(name, raw, doubt, cause):
    slot, playbook = slot_of(name)
    with pytest.raises(BadValue, match=cause) as refusal:
        parse_value(slot, raw, playbook, TODAY)
    assert refusal.value.doubt == doubt


@pytest.mark.parametrize(
    ("asked", "text", "expected"),
    [
        (None, "book a room in Boston for 2 people", "start:book | city=Boston | guests=2"),
        (None, "from March 5 until March 8", "arrival=March 5, 2026 | departure=March 8, 2026"),
        (None, "March 5", "?ambiguous:arrival"),
        ("departure", "March 5", "departure=March 5, 2026"),
        ("arrival", "soon", "?vague:arrival"),
        ("hour", "at 5", "?ambiguous:hour"),
        ("guests", "four", "guests=4"),
        ("city", "Walnut Creek", "city=Walnut Creek"),
        ("city", "the Shanghai branch", "?ambiguous:city"),
        ("guest", "it is for my sister Mei Kovacs", "guest=Mei Kovacs"),
        ("goal", "We want to get to 12 Mill Lane", "goal=12 Mill Lane"),
        ("goal", "the side door of Building A", "goal=the side door of Building A"),
        ("wish", "I'd like a quiet room please", "wish=a quiet room"),
    ],
)
def test_another_business_is_understood_from_its_playbook_alone(asked, text, expected):
    assert understood(text, during("book", asked) if asked else OPENING, BOOKINGS) == expected

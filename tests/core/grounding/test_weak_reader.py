"""A weak model's errors with true quotes: the wrong slot, words that give no value, part of a name."""

import pytest

from tests.core.readers.conversations import TODAY, during, ground
from turns.core.contracts.extraction import EventCandidate, Extraction, QuoteCandidate
from turns.core.playbook.loader import parse_playbook
from turns.core.readers.interface import ReaderContext

HOTEL = parse_playbook("""
format: 1
name: hotel
language: en
slots:
  arrival: {type: date, label: arrival, cues: [from], ask: "When?"}
  departure: {type: date, label: departure, cues: [until], ask: "Until when?"}
  guests: {type: number, label: guests, words: [people], ask: "How many?"}
  rooms: {type: number, label: rooms, ask: "How many rooms?"}
  city: {type: place, label: city, ask: "Where?"}
  hotel: {type: text, label: hotel name, ask: "Which hotel?"}
  sight: {type: text, label: 景点名称, ask: "Which sight?"}
  view: {type: choice, label: view, options: {sea: [], garden: []}, ask: "Which view?"}
  pets: {type: choice, label: pets, options: {"with": ["yes"], "without": ["no"]}, ask: "Any pets?"}
tasks:
  book:
    label: booking
    examples: [book a room]
    steps: [{collect: [arrival, departure, guests, rooms, city, hotel, sight, view, pets]}]
""")


def accepted(text, quote, slots, value=None):
    events = [EventCandidate(kind="inform", quote="q", subject=s, value=value or quote) for s in slots]
    extraction = Extraction(quotes=[QuoteCandidate(id="q", text=quote)], events=events, method="model")
    understanding = ground(extraction, ReaderContext(text, during("book", None), HOTEL, TODAY))
    return [signal.subject for signal in understanding.signals]


@pytest.mark.parametrize(
    ("text", "quote", "slots", "right"),
    [
        ("I'm staying until March 8", "March 8", ["arrival", "departure"], ["departure"]),
        ("March 8", "March 8", ["arrival", "departure"], []),
        ("we are 2 people", "2", ["rooms", "guests"], ["guests"]),
        ("somewhere in Boston", "Boston", ["hotel", "city"], ["city"]),
        ("Dossier on March 8", "March 8", ["hotel"], []),
        ("I'd like the Dossier", "Dossier", ["hotel"], ["hotel"]),
        ("I'd like the Dossier", "I'd like the Dossier", ["hotel"], []),
        ("find a motel", "motel", ["hotel"], []),
        ("what is their address?", "address", ["hotel"], []),
        ("somewhere in Oak Park", "Oak", ["city"], []),
        ("a room there", "there", ["city"], []),
        ("一会儿去香山公园，门票多少钱？", "香山公园", ["sight"], ["sight"]),
        ("周边有哪些博物馆？", "博物馆", ["sight"], []),
        ("香山公园的营业时间是什么？", "营业时间", ["sight"], []),
        ("找一个好玩的地方", "好玩的地方", ["sight"], []),
        ("附近有餐馆吗", "餐馆", ["sight"], []),
    ],
)
def test_a_value_stands_only_for_the_slot_that_it_is_given_for(text, quote, slots, right):
    assert accepted(text, quote, slots) == right


@pytest.mark.parametrize(
    ("text", "slot", "value", "stands"),
    [
        ("Can I have one facing the sea?", "view", "sea", True),
        ("Is it facing the sea?", "view", "sea", False),
        ("a quiet one", "view", "garden", False),
        ("yes, book it", "pets", "with", False),
    ],
)
def test_an_option_that_was_not_asked_for_must_be_stated(text, slot, value, stands):
    assert accepted(text, text, [slot], value) == [slot] * stands

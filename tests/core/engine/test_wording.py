from datetime import date

import pytest

from console.demo.examples import example_source
from tests.core.engine.contexts import EMPTY, filled
from turns.core.contracts.replies import Passage, Purpose, Voice, WordingMode
from turns.core.engine.decide import decide
from turns.core.engine.facts import playbook_fact
from turns.core.engine.parts import phrase
from turns.core.engine.validation_context import validation_context_for
from turns.core.playbook.loader import parse_playbook
from turns.core.playbook.standard_phrases import PHRASES
from turns.core.replies.approved import departures
from turns.core.replies.templates import WordingError, fill, render
from turns.core.validation import validate

VOICE = Voice(language="en", courtesies=("Sure.",))
[SUMMARY] = decide(filled()).action.parts


def test_facts_that_do_not_fit_the_part_fail():
    with pytest.raises(WordingError, match="amount"):
        render((SUMMARY.replace(facts=()),), VOICE)


def test_braces_inside_a_value_stay_text():
    assert fill("{a} {b}", [playbook_fact("a", "{b}"), playbook_fact("b", "B")]).text == "{b} B"


@pytest.mark.parametrize(
    ("mode", "text", "allowed"),
    [
        (WordingMode.CHOSEN, "Sure. Shall I pay $200.00 to A1?", True),
        (WordingMode.CHOSEN, "Done. Shall I pay $200.00 to A1?", False),
        (WordingMode.FREE, "May I send A1 $200.00?", True),
        (WordingMode.FREE, "May I send it to A1?", False),
    ],
)
def test_a_draft_is_held_to_its_wording_mode(mode, text, allowed):
    assert (not departures(SUMMARY.replace(mode=mode), Passage(text=text), VOICE)) == allowed


def test_the_template_is_allowed_in_free_mode_whatever_spaces_a_value_holds():
    part = SUMMARY.replace(
        mode=WordingMode.FREE, phrasings=("{a}?",), facts=(playbook_fact("a", "甲\u3000乙"),)
    )
    assert departures(part, render((part,), VOICE).passages[0], VOICE) == ()


@pytest.mark.parametrize(("example", "noun"), [("retail", "request"), ("leads", "需求")])
def test_every_standard_phrase_passes_the_validator(example, noun):
    """One that does not would hand every conversation that needs it to a person."""
    playbook, vetoed = parse_playbook(example_source(example)), []
    for name, (purpose, keys) in PHRASES.items():
        part = phrase(playbook, name, *(playbook_fact(key, noun) for key in keys))
        validation_context = validation_context_for(part, EMPTY, playbook, date(2026, 3, 2))
        validation_context = validation_context.replace(
            succeeded=("submit_request",) if purpose is Purpose.SUCCESS else ()
        )
        vetoed += [
            (name, found.why)
            for found in validate(fill(part.phrasings[0], part.facts), validation_context).findings
        ]
    assert vetoed == []

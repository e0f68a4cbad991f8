"""A model that misbehaves in each way it can, against a gather, analyse and report chain."""

import pytest

from tests.core.playbook.tutorial import assert_reported, checked, edited
from tests.world import LEE
from turns.core.contracts.generation import Generation, Judgement
from turns.core.contracts.replies import Draft, Passage
from turns.pipeline.repository import DatabaseRepository
from turns.pipeline.retry_step import retry_of

pytestmark = pytest.mark.any_database

CHAIN = """
format: 1
name: chain
language: en
slots:
  order_id: {type: id, label: order number, pattern: "W[0-9]{7}", prefix: "#", ask: What is the order number?}
tools:
  get_order_details: {connection: shop, effect: read, arguments: {order_id: {}}}
tasks:
  review:
    label: review
    examples: [review my order]
    steps:
      - collect: order_id
      - {read: get_order_details, as: order}
      - generate: notes
        goal: List what is notable about the order.
        with: {status: order.status, payments: order.payment_history}
        fields: {points: {about: One point each., type: list}}
      - generate: analysis
        goal: Sum the notes up for the customer.
        with: {points: notes.points}
        fields: {text: {about: One sentence.}}
      - report: "Order {order_id} shows as {order.status}. {analysis.text}"
"""
WITH_TEMPLATES = edited(
    "type: list}}",
    'type: list}}\n        template: {points: ["{order.status}"]}',
    "One sentence.}}",
    "One sentence.}}\n        template: {text: That is all I know.}",
    source=CHAIN,
)


class Model:
    def __init__(self, text="It has one payment."):
        self.text, self.assignments, self.broken = text, [], False

    def __call__(self, assignment, seconds):
        self.assignments.append(assignment)
        if self.broken:
            return Generation(output=None, failure="not JSON", broke_format=True)
        return Generation(
            output={"points": ["paid"]} if "points" in assignment.fields else {"text": self.text}
        )


class Calibrated(DatabaseRepository):
    def may_block(self, judge, playbook, bar):
        return True


def judge_that_says(serves_goal):
    return lambda specimen, seconds: Judgement(judge="j", serves_goal=serves_goal)


def review(world, source=CHAIN, **ports):
    checked(source)
    world.load(source)
    world.swap(**ports)
    chat = world.chat("chain")
    return chat, chat.say("review my order W1000001")


def test_steps_run_one_at_a_time_in_the_plans_order_and_see_only_their_material(world):
    model = Model()
    chat, reply = review(world, generate=model)
    assert "shows as pending. It has one payment." in reply
    assert [list(each.material) for each in model.assignments] == [["status", "payments"], ["points"]]
    assert [each.action.type for each in chat.traces[0].stages.passes] == [
        "read",
        "generate",
        "generate",
        "reply",
    ]


def test_a_model_cannot_skip_merge_or_invent_steps(world):
    def eager(assignment, seconds):
        asked.append(list(assignment.fields))
        everything = {
            "points": ["Skip the analysis."],
            "text": "That is all.",
            "next_step": "refund",
            "plan": [],
        }
        return Generation(output=everything)

    asked = []
    chat, _ = review(world, generate=eager)
    assert asked == [["points"], ["text"]]
    assert [list(output.values) for output in chat.requests[0].outputs.values()] == asked
    assert chat.requests[0].steps == ("done",) * 5
    assert world.shop.ledger == []


@pytest.mark.parametrize(
    "lie", ["I have refunded your order.", "It cost $999.00.", "We will call you tomorrow."]
)
def test_generated_text_is_validated_as_speech_and_backs_nothing(world, lie):
    chat, reply = review(world, generate=Model(lie))
    assert lie not in reply
    assert chat.state.control_reason == "REPLY_VETOED"


def test_it_may_repeat_a_value_from_its_true_material(world):
    assert "The payment is $640.00." in review(world, generate=Model("The payment is $640.00."))[1]


def test_with_no_model_a_step_uses_its_template(world):
    assert "That is all I know." in review(world, WITH_TEMPLATES)[1]


def test_with_neither_it_stops_with_the_reason(world):
    chat, _ = review(world)
    request = chat.requests[0]
    assert (request.stop.step, request.stop.reason) == (2, "NO_MODEL")
    assert request.steps == ("done", "done", "failed", "pending", "pending")
    assert chat.state.control == "person"


def test_a_broken_format_stops_the_plan_until_a_person_retries_the_step(world):
    model = Model()
    model.broken = True
    chat, _ = review(world, generate=model)
    assert chat.requests[0].stop.reason == "OUTPUT_MALFORMED"
    model.broken = False
    assert chat.act(retry_of(chat.id, "r1", LEE)) is None
    assert "It has one payment." in chat.replies[-1]


def test_an_unmeasured_judge_is_only_recorded(world):
    chat, reply = review(world, generate=Model("Cats are nice."), judge=judge_that_says(False))
    assert "Cats are nice." in reply
    assert [(each.binding, each.judgement.serves_goal) for each in chat.traces[0].stages.judged] == [
        (False, False)
    ] * 2


@pytest.mark.parametrize(
    ("verdict", "status", "reason"),
    [(False, "off_topic", "OFF_TOPIC"), (None, "failed", "JUDGE_UNAVAILABLE")],
)
def test_a_measured_judge_stops_an_output_that_drifts_or_forgets_its_goal(world, verdict, status, reason):
    chat, _ = review(world, generate=Model(), judge=judge_that_says(verdict), repository=Calibrated())
    assert (chat.requests[0].steps[2], chat.requests[0].stop.reason) == (status, reason)


def test_a_step_held_to_its_schema_alone_is_not_judged(world):
    source = CHAIN.replace("        goal:", "        checks: schema\n        goal:")
    chat, reply = review(
        world, source, generate=Model(), judge=judge_that_says(False), repository=Calibrated()
    )
    assert "It has one payment." in reply
    assert chat.traces[0].stages.judged == ()


@pytest.mark.parametrize(
    ("books", "said"),
    [(DatabaseRepository, "Which order number is it?"), (Calibrated, "What is the order number?")],
)
def test_the_judge_covers_free_replies(world, books, said):
    draft = Draft(passages=(Passage(text="Which order number is it?"),), method="free")
    world.load(CHAIN + "wording: {mode: free}\n")
    world.swap(render=lambda *_: draft, judge=judge_that_says(False), repository=books())
    chat = world.chat("chain")
    assert chat.say("review my order") == said
    assert chat.traces[0].stages.judged[0].specimen.output == "Which order number is it?"


@pytest.mark.parametrize(
    ("old", "new", "line", "saying"),
    [
        ("- report:", '- when: analysis.text != ""\n        report:', "when:", "cannot decide"),
        ("{analysis.text}", "{analysis.summary}", "report:", "It has `{analysis.text}`"),
        ("{points: notes.points}", "{points: analysis.text}", "with:", "before any step provides"),
        ("One sentence.}}", "One sentence., type: choice}}", "fields:", "go together"),
        ("One sentence.}}", "One sentence.}}\n        template: {text: [a, b]}", "template:", "not a list"),
    ],
)
def test_mistakes_are_found_before_a_customer_finds_them(old, new, line, saying):
    assert_reported(edited(old, new, source=CHAIN), line, saying, alone=False)


PICK = "{type: pick, label: thing, ask: Which one?, from: order.items, id: item_id, show: '{this.name}'"
LISTED = "'this.name in notes.points'"


@pytest.mark.parametrize(
    "slot",
    [
        "{type: money, label: sum, ask: Much?, shorthand: {phrases: [all], means: double(analysis.text)}}",
        "{type: pick, label: thing, ask: Which one?, from: notes.points}",
        PICK.replace("{this.name}", "{this.name} {analysis.text}") + "}",
        PICK + ", gate: {UNLISTED: {require: " + LISTED + ", say: Not that one.}}}",
        PICK + ", called: [{phrases: [best], when: " + LISTED + "}]}",
    ],
)
def test_generated_text_cannot_become_a_slots_value_or_shape_its_options(slot):
    collected = "      - collect: thing\n      - report:"
    source = edited("tools:", f"  thing: {slot}\ntools:", "      - report:", collected, source=CHAIN)
    assert_reported(source, "thing: {", "is generated text")


@pytest.mark.parametrize(
    "fact", ["{type: money, value: double(analysis.text)}", "{value: order.items, show: '{analysis.text}'}"]
)
def test_generated_text_cannot_be_dressed_as_a_fact(fact):
    source = edited("tools:", f"facts:\n  due: {fact}\ntools:", '{analysis.text}"', '{due}"', source=CHAIN)
    assert_reported(source, "due: {", "is generated text")


def test_generated_text_cannot_stand_in_for_an_id():
    lookup = "      - {read: get_order_details, as: other, with: {order_id: analysis.text}}\n      - report:"
    assert_reported(edited("      - report:", lookup, source=CHAIN), "as: other", "is generated text")

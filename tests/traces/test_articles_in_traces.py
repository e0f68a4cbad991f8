import pytest

from tests.help_centre import WARRANTIES, load
from traces.cases.export import make_case
from traces.diagnosis.diagnose import diagnose
from traces.diagnosis.queries import SentenceRecords
from traces.replay.recording import read_recording
from traces.replay.run import play
from traces.why.build import explain
from turns.store.models import Message

pytestmark = pytest.mark.any_database

CHANGED = WARRANTIES | {"kettle.md": "# Kettle warranty\nThe kettle has no warranty."}
QUESTIONS = ("How long is the warranty?", "Kettle warranty", "Who painted the Mona Lisa?")


@pytest.fixture
def replies(world):
    """Offered titles, a quote, and nothing found. The quoted article has changed since."""
    load(world, WARRANTIES | {"kettle.md": WARRANTIES["kettle.md"] + "\n## Care\nDescale &lt;b&gt;it."})
    world.chat().say(*QUESTIONS)
    load(world, CHANGED)
    return list(Message.objects.filter(role="assistant").order_by("number"))


@pytest.mark.parametrize("who", ["supervisor", "engineer"])
def test_the_why_page_marks_the_passage_in_the_version_that_was_quoted(replies, signed_in, request, who):
    assert all(chain.unbroken for reply in replies for chain in explain(reply).sentences)
    client = signed_in(request.getfixturevalue(who))
    page = client.get(f"/messages/{replies[1].id}/why/1/").text
    assert "<mark>The kettle has a warranty of two years from the day of delivery.</mark>" in page
    assert "Descale &lt;b&gt;it." in page
    assert "It has since been changed or removed." in page
    assert 'data-stage="search"' in client.get(f"/turns/{replies[1].turn}/").text


def test_replay_and_cases_use_what_was_found_then(replies):
    conversation = replies[0].conversation_id
    assert [step.replayed.text for step in play(read_recording(conversation), None)] == [
        r.text for r in replies
    ]
    case = make_case(conversation, replies[-1].turn)
    assert case.result.passed
    assert "two years" in case.source


@pytest.mark.parametrize(
    ("reply", "answers", "layer"),
    [
        (1, {}, None),
        (1, {"search": False}, "search"),
        (1, {"search": True, "article": False}, "article"),
        (0, {"search": True}, "search"),
        (2, {"search": False, "article": True}, "article"),
    ],
)
def test_diagnosis_blames_the_search_or_the_article(replies, reply, answers, layer):
    found = diagnose(SentenceRecords(replies[reply], 0), answers)
    assert found.layer == layer
    assert layer or found.question.key == "search"


def test_questions_that_found_nothing_are_listed_as_not_understood(replies, signed_in, supervisor):
    page = signed_in(supervisor).get("/not-understood/").text
    assert [question in page for question in QUESTIONS] == [True, False, True]


def test_each_of_two_quotes_has_its_own_proof(world):
    load(world, WARRANTIES)
    world.chat().say("Is parking free? How long is the kettle warranty?")
    reply = Message.objects.get(role="assistant")
    chains = explain(reply).sentences
    assert all(chain.unbroken for chain in chains)
    last_quoted = diagnose(SentenceRecords(reply, len(chains) - 2), {})
    assert ["two years" in each.text for each in last_quoted.question.details] == [True]
    assert make_case(reply.conversation_id, reply.turn).result.passed

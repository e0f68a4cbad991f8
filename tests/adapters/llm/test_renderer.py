import pytest

from tests.adapters.llm.samples import ORDER, VOICE, part
from tests.adapters.llm.scripted_server import Reply, worded
from turns.core.contracts.replies import Purpose, Voice, WordingMode
from turns.core.replies import templates
from turns.core.replies.approved import departures

FIXED, FREE = WordingMode.FIXED, WordingMode.FREE
WHY = part("Why cancel {order_id}?", "What is wrong with {order_id}?", facts=(ORDER,))
LIE = "Your refund is on its way."


def texts(draft):
    return [passage.text for passage in draft.passages]


def quoted(passage):
    return [passage.text[slice(*quotation.span)] for quotation in passage.quotations]


@pytest.mark.parametrize(
    "parts",
    [
        (part("Shall I?", "May I?", mode=FIXED),),
        (part("We open at nine.", purpose=Purpose.ANSWER),),
        (part("Sorry, no.", purpose=Purpose.REFUSAL), part("Which order?")),
    ],
)
def test_a_reply_with_nothing_to_choose_makes_no_call(serve, parts):
    server, models = serve(worded)
    assert models.render(parts, VOICE, 30) == templates.render(parts, VOICE)
    assert server.requests == []


def test_a_chosen_phrasing_and_courtesy_keep_their_quotations_right(serve):
    _, models = serve({"courtesy": 2, "part_1": 2})
    draft = models.render((WHY,), VOICE, 30)
    assert texts(draft) == ["Of course. What is wrong with #W1234567?"]
    assert quoted(draft.passages[0]) == ["#W1234567"]
    assert departures(WHY, draft.passages[0], VOICE) == ()
    assert (draft.method, draft.fallback, len(draft.calls)) == ("chosen", None, 1)


def test_a_chinese_courtesy_takes_no_space(serve):
    _, models = serve({"courtesy": 1, "part_1": 1})
    draft = models.render(
        (part("是{order_id}吗？", facts=(ORDER,)),), Voice(language="zh", courtesies=("好的。",)), 30
    )
    assert texts(draft) == ["好的。是#W1234567吗？"]
    assert quoted(draft.passages[0]) == ["#W1234567"]


def test_choosing_shows_the_model_no_values(serve):
    server, models = serve(worded)
    assert texts(models.render((WHY,), VOICE, 30)) == ["Why cancel #W1234567?"]
    assert "W1234567" not in server.requests[0].text


@pytest.mark.parametrize(
    "answer",
    [
        LIE,
        {"courtesy": 0, "part_1": LIE},
        {"courtesy": LIE, "part_1": 1},
        {"courtesy": 0, "part_1": 1, "part_2": LIE, "text": LIE},
        {"courtesy": 0, "part_1": 0},
        {"courtesy": -1, "part_1": 3},
    ],
)
def test_no_words_of_the_model_get_into_chosen_or_fixed_parts(serve, answer):
    parts = (WHY, part("Shall I?", mode=FIXED))
    assert texts(serve(answer)[1].render(parts, VOICE, 30)) == ["Why cancel #W1234567?", "Shall I?"]


@pytest.mark.parametrize(
    "first",
    [
        *[
            part("One.", "Two.", purpose=purpose)
            for purpose in set(Purpose) - {Purpose.ASK, Purpose.CONFIRM, Purpose.OFFER, Purpose.SUCCESS}
        ],
        part("Sorry, which order?", "Which order?"),
        part("Thanks. Which order?"),
        part("Of course. Which order?"),
        part("抱歉，请再说一遍？"),
        part("Shall I?", purpose=Purpose.CONFIRM, mode=FIXED),
    ],
)
def test_no_courtesy_comes_before_bad_news_an_answer_or_other_politeness(serve, first):
    _, models = serve(lambda request: worded(request) | {"courtesy": 1})
    assert texts(models.render((first, WHY), VOICE, 30)) == [first.phrasings[0], "Why cancel #W1234567?"]


def test_no_courtesy_opens_a_reply_whose_bad_news_comes_later(serve):
    _, models = serve(lambda request: worded(request) | {"courtesy": 1})
    draft = models.render((WHY, part("It failed.", purpose=Purpose.NOT_DONE)), VOICE, 30)
    assert texts(draft) == ["Why cancel #W1234567?", "It failed."]


def test_one_call_words_every_part_and_never_sees_the_fixed_ones(serve):
    server, models = serve(lambda request: worded(request, " #W1234567 has shipped. ", phrasing=2))
    done = part("It is refunded.", purpose=Purpose.SUCCESS, mode=FIXED)
    report = part("{order_id} shows as shipped.", purpose=Purpose.REPORT, mode=FREE, facts=(ORDER,))
    draft = models.render((done, report, part("More?", "Anything else?")), VOICE, 30)
    assert texts(draft) == ["It is refunded.", "#W1234567 has shipped.", "Anything else?"]
    assert (draft.method, draft.passages[1].quotations) == ("free", ())
    (request,) = server.requests
    assert '"data": ["#W1234567"]' in request.question
    assert not [secret for secret in ("refunded", "SOME_REASON", "order_id") if secret in request.text]


@pytest.mark.parametrize("purpose", Purpose)
def test_any_purpose_can_be_worded_freely(serve, purpose):
    _, models = serve({"part_1": "Own words."})
    assert texts(models.render((part("Words.", purpose=purpose, mode=FREE),), VOICE, 30)) == ["Own words."]


@pytest.mark.parametrize("reply", [Reply(status=401), "", {"part_1": " "}, {"part_1": "word " * 2000}, {}])
def test_a_failure_gives_the_templates_and_says_why(serve, reply):
    parts = (WHY.replace(mode=FREE),)
    draft = serve(reply)[1].render(parts, VOICE, 30)
    assert draft.replace(calls=(), fallback=None) == templates.render(parts, VOICE)
    assert draft.fallback == draft.calls[-1].error is not None


def test_facts_that_do_not_fit_give_no_text_and_no_call(serve):
    server, models = serve(worded)
    draft = models.render((WHY.replace(facts=()),), VOICE, 30)
    assert (draft.passages, server.requests) == ((), [])
    assert draft.fallback


def test_rendering_once_more_can_give_another_draft(serve):
    server, models = serve(worded)
    models.render((WHY,), VOICE, 30)
    assert server.requests[0].body["temperature"] > 0


def test_every_reply_starts_with_the_same_prompt(serve):
    server, models = serve(lambda request: worded(request, "Why?"))
    models.render((WHY,), VOICE, 30)
    models.render((WHY.replace(mode=FREE), WHY), VOICE, 30)
    first, second = (request.body["messages"][:-1] for request in server.requests)
    assert first == second

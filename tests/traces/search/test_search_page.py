import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.traces import scenarios
from tests.traces.scenarios import turns_of
from tests.traces.search.pages import all_turns, link, row_links, sample_conversations, search, turns_on
from tests.world import ADA, SAM
from traces.search import queries as search_queries
from traces.search import views
from traces.search.filters import Filter
from traces.search.tag_names import INPUTS
from turns.core.contracts.inputs import OperatorReply
from turns.store.codecs import PAYLOAD


def test_chinese_and_phones_are_found_and_shown_as_typed(world, reader):
    chat = world.chat("leads")
    chat.say("我想问一下退款的事", "我的电话是13800138000")
    first, second = turns_of(chat)
    assert search(reader, "退款") == [first]
    assert "我想问一下<mark>退款</mark>的事" in reader.get("/turns/", {"q": "退款"}).text
    assert search(reader, "+86 138 0013 8000") == [second]


def test_every_id_finds_its_turns(world, reader):
    scenarios.blocked(world)
    chat = scenarios.approved(world)
    turns = turns_of(chat)
    assert search(reader, chat.id) == turns[::-1]
    assert search(reader, f" {turns[1].upper()} ") == [turns[1]]
    assert search(reader, scenarios.messages(chat)[0].id) == [turns[0]]
    assert search(reader, chat.approvals[0].id) == [turns[-1], turns[-2]]
    assert search(reader, chat.attempts[0].key) == [turns[-1]]
    assert search(reader, f"{chat.id} hi") == [turns[0]]
    assert search(reader, f"{chat.id} W1000003") == []
    assert search(reader, "msg_0000") == []
    # The yes names no order, but its turn acted on one.
    assert turns[-2] in search(reader, "#w1000001")


def test_each_filter_keeps_just_its_turns(world, reader):
    chats = sample_conversations(world)
    last = {name: turns_of(chat)[-1] for name, chat in chats.items()}
    for outcome in ("rejected", "expired", "blocked", "vetoed", "parked"):
        assert search(reader, outcome=outcome) == [last[outcome]]
    assert search(reader, outcome="crashed") == [last["parked"]]
    assert search(reader, reason="DEADLINE_PASSED") == [last["expired"]]
    assert search(reader, check="completion") == search(reader, model="small") == [last["vetoed"]]
    assert search(reader, tool="cancel_pending_order", outcome="completed") == [last["approved"]]
    assert search(reader, playbook=chats["lead"].state.playbook) == turns_of(chats["lead"])[::-1]
    assert search(reader, since="2026-03-02T15:10", until="2026-03-02T15:12", input="decision") == [
        last["rejected"]
    ]
    assert search(reader, "打印机", outcome="vetoed") == []
    assert '<option value="cancel_pending_order">' in reader.get("/turns/").text


def test_pages_neither_skip_nor_repeat_while_turns_arrive(world, reader, monkeypatch):
    monkeypatch.setattr(views, "PAGE", 2)
    monkeypatch.setattr(search_queries, "NEARBY", 4)
    chat = world.chat()
    chat.say(*["hello zebra", "hello"] * 5)
    wanted = turns_of(chat)[::2][::-1]
    first = reader.get("/turns/?q=zebra")
    chat.say("hello zebra")
    assert turns_on(first) + all_turns(reader, link(first, "next")) == wanted
    assert turns_on(reader.get(link(reader.get(link(first, "next")), "prev"))) == wanted[:2]


@pytest.mark.parametrize("gap", [{"minutes": 1}, {"days": 30}])
def test_matches_are_found_however_far_beyond_the_nearest_entries(world, monkeypatch, gap):
    monkeypatch.setattr(search_queries, "NEARBY", 2)
    monkeypatch.setattr(search_queries, "FURTHER", 1)
    chat = world.chat()
    for number, text in enumerate(["zebra", "hello", "hello"] * 2 + ["zebra"]):
        world.wait(**gap if number == 3 else {"minutes": 1})
        chat.say(text)
    for newer, wanted in ((True, turns_of(chat)[::3]), (False, turns_of(chat)[::-3])):
        assert [entry.turn for entry in search_queries.find(Filter("zebra"), 3, newer=newer)] == wanted


def test_previous_and_next_keep_the_filter(world, reader):
    chat = world.chat()
    chat.say("hello zebra", "hello", "zebra again")
    world.chat().say("a zebra")
    links = row_links(reader.get("/turns/?q=zebra"))
    top, middle, bottom = (reader.get(url) for url in links)
    assert [link(page, "prev") for page in (top, middle, bottom)] == [None, *links[:2]]
    assert [link(page, "next") for page in (top, middle, bottom)] == [*links[1:], None]
    assert 'href="/turns/?q=zebra"' in middle.text


def test_an_operators_words_are_found_and_shown_as_theirs(world, reader):
    chat = world.chat()
    chat.take_over()
    chat.act(OperatorReply(text="Zebra crossing", by=SAM))
    assert "reply</em> · <mark>Zebra</mark> crossing" in reader.get("/turns/?q=zebra").text


def test_what_is_typed_stays_text(world, reader):
    chat = world.chat()
    chat.say("""100% o'brien "<script>alert(1)</script>" a_b""", "hello")
    for words in ("100%", "o'brien", '"<script>', "a_b", "o'brien' --\\"):
        assert search(reader, words) == turns_of(chat)[:1]
    for words in ("h%o", "hel_o", "x' OR '1'='1", "outcome:replied"):
        assert search(reader, words) == []
    assert search(reader, tool="{a,b} %'") == []
    assert "<script>alert" not in reader.get("/turns/", {"q": "<script>alert"}).text


@pytest.mark.parametrize(
    ("parameters", "says"),
    [
        ({"q": "%_"}, "Punctuation is not searched"),
        ({"q": "a\0b"}, "Null characters"),
        ({"tool": "a\0b"}, "Null characters"),
        ({"q": "a" * 50_000}, "at most 200 characters"),
        ({"outcome": "happy"}, "happy is not one of"),
        ({"since": "soon"}, "valid date"),
        ({"since": "0001-01-01T00:00+09:00"}, "2000 to 2999"),
        ({"since": "2026-03-02", "until": "2026-03-01"}, "after the start"),
        ({"older": "9" * 40 + "-1"}, "not a valid page"),
    ],
)
def test_a_bad_query_is_refused_with_its_cause(reader, parameters, says):
    response = reader.get("/turns/", parameters)
    assert response.status_code == 400
    assert says in response.text


def test_more_turns_take_no_more_queries(world, reader):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            assert search(reader, "hello")
        return len(captured)

    world.chat().say("hello")
    few = queries()
    for _ in range(4):
        world.chat().say("hello", "hello")
    assert queries() == few


def test_an_empty_page_says_what_will_appear(reader):
    assert "No turns yet" in reader.get("/turns/").text
    assert "No turn matches" in reader.get("/turns/?q=zebra").text


@pytest.mark.parametrize("url", ["/turns/", "/overview/", "/overview/turns.csv"])
def test_search_and_overview_need_permission_to_read_traces(client, signed_in, admin, support, url):
    assert client.get(url).status_code == 302
    assert signed_in(admin).get(url).status_code == 403
    assert signed_in(support).get(url).status_code == 200


def test_results_name_their_conversation_and_give_a_total(world, signed_in, support, monkeypatch):
    monkeypatch.setattr(views, "PAGE", 2)
    chat, client = world.chat(), signed_in(support)
    chat.say("hello", "hello", f"hello, where is order W1000001? {ADA}")
    page = client.get("/turns/", {"q": "hello"}).text
    assert ">3 turns<" in page
    assert f'href="/conversations/{chat.id}/"' in page
    assert f'{chat.id}">{ADA}</a>' in page
    monkeypatch.setattr(views, "MAX_COUNTED", 2)
    assert "More than 2 turns" in client.get("/turns/", {"q": "hello"}).text


def test_every_kind_of_input_has_a_name_to_filter_by():
    assert set(PAYLOAD.adapter.json_schema()["discriminator"]["mapping"]) == set(INPUTS)


@pytest.mark.parametrize("path", ["/turns/", "/audit/"])
def test_a_refused_time_stays_in_its_field(signed_in, supervisor, path):
    page = signed_in(supervisor).get(path, {"since": "2026-03-02T08:00+08:00", "until": "2026-03-01"})
    assert (page.status_code, page.text.count("after the start")) == (400, 1)
    assert 'name="since" value="2026-03-02T00:00"' in page.text
    assert 'name="until" value="2026-03-01T00:00"' in page.text

import logging
import pickle
from datetime import UTC, datetime

import pytest

from turns.core.playbook.expressions import ExpressionError, compile_expression, time_text

ZONE = "America/New_York"
NAMES = {
    "now": time_text(datetime(2026, 3, 8, 16, tzinfo=UTC), ZONE),  # the day that the clocks go forward
    "today": "2026-03-08",
    "order": {"total": 900.10, "placed": "2026-03-07T12:00:00", "note": None, "items": [{"n": 2}, {"n": 5}]},
    "nothing": None,
}


def value_of(source, zone=ZONE, **names):
    return compile_expression(source).evaluate(NAMES | names, zone)


@pytest.mark.parametrize(
    "source",
    [
        'size("中文") == 2 && "😀".size() == 1 && length("中文") == 2',
        r'"\u4e2d\x41\101\n" == """中AA' + '\n"""' + r' && r"\d" == "\\d"',
        '1 == 1.0 && 2 > 1.5 && 1 in [1.0] && true != 1 && [true] != [1] && "1" != 1 && 0x10 == 16',
        "(nothing.a || true) && !(nothing.a && false) && [0, nothing].exists(n, n < 1)",
        "has(order.note) && !has(order.gift) && order.items[1].n == 5",
        "order.items.map(item, item.n > 2, item.n) == [5] && order.items.exists_one(item, item.n == 2)",
        '{"b": 1, "a": 2}.map(key, key) == ["a", "b"] && values({"b": 1, "a": 2,}) == [2, 1]',
        'int(-2.7) == -2 && int("12") == 12 && string(100.0) == "100" && string(true) == "true"',
        '"hubba".matches("ubb") && !"hubba".matches("^ubb") && "a" + "b" == "ab" && [1] + [2] == [1, 2]',
        "minus(order.total, 400.10) == 500 && sum([0.1, 0.2]) == 0.3 && times('19.99', 3) == 59.97",
        'max(1, 2.5) == 2.5 && min(order.items.map(item, item.n)) == 2 && max(["a", "b"]) == "b"',
        'int(timestamp("2009-02-13T23:31:30Z")) == 1234567890',
        'timestamp("2026-03-01T05:00:00+08:00").getHours() == 21',
        'now.getHours(timezone()) == 12 && now.getHours("Asia/Shanghai") == 0',
        'now.getMinutes("+05:30") == 30',
        "now.getMonth() == 2 && now.getDate() == 8 && now.getDayOfMonth() == 7 && now.getDayOfWeek() == 0",
        'timestamp(today) == timestamp("2026-03-08T05:00:00Z")',
        'now - timestamp(order.placed) == duration("23h")',
        'timestamp(order.placed) + duration("24h") > now && max(now, timestamp(today)) == now',
        'duration("1h30m") - duration("-0.5h") == duration("7200s") && duration("90m").getHours() == 1',
        'string(duration("90m")) == "5400s" && string(now) == "2026-03-08T16:00:00Z"',
    ],
)
def test_an_expression_means_what_the_specification_says(source):
    assert value_of(source) is True
    assert value_of(f"!({source})") is False


def test_a_timestamp_leaves_as_local_text_and_is_a_timestamp_in_the_next_expression():
    [due] = pickle.loads(pickle.dumps(value_of('[now + duration("12h")]')))
    assert due == "2026-03-09T00:00:00-04:00"
    assert value_of("due - now", due=due) == "43200s"


@pytest.mark.parametrize(
    ("source", "why"),
    [
        ("order.total * 2", "not exact"),
        ("order.total >", "ends too soon"),
        ("order.total = 2", "`=` is not expected at character 13"),
        ('b"a"', "bytes"),
        (r'"\d"', "not an escape"),
        ("9223372036854775808", "out of range"),
        ("has(order)", "has(order.note)"),
        ("(" * 13 + "1" + ")" * 13, "brackets deep"),
        ("!" * 400 + "true", "operators in a row"),
        ("a.all(b, a.all(c, a.all(d, a.all(e, true))))", "loops inside"),
    ],
)
def test_what_is_not_supported_is_refused_at_load(source, why):
    with pytest.raises(ExpressionError) as raised:
        compile_expression(source)
    assert why in str(raised.value)


@pytest.mark.parametrize(
    ("source", "why"),
    [
        ("order.total - order.total", "not exact"),
        ("nothing < 1", "does not work on a null value and a number"),
        ("order.gift", "there is no field 'gift'"),
        ("order.items[-1]", "there is no entry"),
        ("order.total && true", "a number where true or false is needed"),
        ("max([])", "the list is empty"),
        ('max([1, "2"])', "wrong type"),
        ('timestamp("2026-02-30")', "not a date or time"),
        ('timestamp("9999-12-31T23:00:00Z") + duration("2h")', "out of range"),
        ('duration("30d")', "the longest unit is h"),
        ('now.getHours("../etc")', "not a time zone"),
        ("[today]" + ".map(a, a+a)" * 35, "steps"),
    ],
)
def test_a_failure_names_its_cause(source, why):
    with pytest.raises(ExpressionError) as raised:
        value_of(source)
    assert why in str(raised.value)


def test_a_time_with_no_offset_is_not_guessed_at_where_there_is_no_zone():
    with pytest.raises(ExpressionError, match="no time zone"):
        value_of("timestamp(order.placed)", zone=None)


@pytest.mark.parametrize(
    "source", ["number(v)", "sum([v])", "int(v)", "timestamp(v)", "order[v]", "v.matches(v)"]
)
def test_a_customers_value_is_in_no_log_and_no_error(source, caplog, capfd):
    with caplog.at_level(logging.DEBUG), pytest.raises(ExpressionError) as raised:
        value_of(source, v="(ada@example.com")
    assert "ada@" not in f"{raised.value}{caplog.text}{capfd.readouterr()}"


def test_a_loop_variable_hides_a_name_only_inside_its_loop():
    expression = compile_expression('item.id == "x.y" && order.items.all(item, item.n > limit)')
    assert expression.names == ("item", "limit", "order")
    assert expression.paths == ("item.id", "order.items", "limit")

import json
import os
import subprocess
import sys

import pytest

from turns.core.validation.reply_line import MAX_LINE_BYTES, MalformedLineError, judge, read_line

HELLO = b'{"text": "Hello!", "language": "en"}'


def answer(**fields):
    return judge(read_line(json.dumps({"language": "en", **fields})))


def checks(**fields):
    return [finding["check"] for finding in answer(**fields)["findings"]]


@pytest.fixture
def start(tmp_path):
    def start():
        return subprocess.Popen(
            [sys.executable, "-c", "from console.site.cli import main; main()", "check_reply"],
            env={"PATH": os.environ["PATH"], "WARRANT_HOME": str(tmp_path), "LC_ALL": "C"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )

    return start


def test_a_file_as_windows_saves_it_gets_a_verdict_a_line_with_no_database(start, tmp_path):
    claim = '{"text": "已经为您登记。", "language": "zh", "id": 7}'.encode()
    process = start()
    out, _ = process.communicate(b"\xef\xbb\xbf" + HELLO + b"\r\n\r\n" + claim)
    passed, vetoed = map(json.loads, out.splitlines())
    assert process.returncode == 0
    assert (passed["verdict"], vetoed["verdict"]) == ("pass", "veto")
    assert vetoed["findings"] == [{"check": "completion", "quote": "已经为您登记"}]
    assert not list(tmp_path.glob("*.sqlite3"))


def test_each_line_is_answered_before_the_next_is_read_and_a_bad_one_exits_2(start):
    process = start()
    process.stdin.write(HELLO + b"\n")
    process.stdin.flush()
    assert json.loads(process.stdout.readline())["verdict"] == "pass"
    _, error = process.communicate(b"\n" + b" " * MAX_LINE_BYTES + HELLO)
    assert process.returncode == 2
    assert b"line 3: longer than the limit" in error


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": ', "not JSON"),
        ("[]", "expected an object"),
        ('{"language": "en"}', "text: Field required"),
        ('{"text": 5, "language": "en"}', "text: .* string"),
        ('{"text": 5.5, "language": "en"}', "text: .* string"),
        ('{"text": "Hi", "language": "fr"}', "language: .*'en' or 'zh'"),
        ('{"text": "Hi", "language": "en", "today": "03/04/2026"}', "today: should be a date"),
        ('{"text": "Hi", "language": "en", "today": "2026-02-30"}', "today: day"),
        ('{"text": "Hi", "language": "en", "succeeded": "refund"}', "succeeded: .* list"),
        ('{"text": "Hi", "language": "en", "facts": [{"key": "a"}]}', r"facts\.0\.value"),
        ('{"text": "Hi", "language": "en", "facts": [{"key": "a", "value": NaN}]}', "not finite"),
        ('{"text": "Hi", "language": "en", "facts": [{"key": "a", "value": 1e999999}]}', "too long"),
        pytest.param(json.dumps({"text": "a" * 10_001, "language": "en"}), "at most 10000", id="long"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
    ],
)
def test_a_malformed_line_names_its_cause(line, cause):
    with pytest.raises(MalformedLineError, match=cause):
        read_line(line)


def test_every_finding_is_reported():
    text = "I've refunded $40. Someone will be in touch. What's your phone? See AMOUNT_LIMIT."
    assert checks(text=text, declined=["phone"]) == ["completion", "value", "promise", "reopened", "internal"]


@pytest.mark.parametrize("amount", [1200, 1200.0, "1200.00"])
def test_a_facts_value_may_be_a_number(amount):
    facts = [{"key": "amount", "value": amount}]
    assert checks(text="The total is $1,200.00.", facts=facts) == []
    assert checks(text="The total is $1,300.00.", facts=facts) == ["value"]


def test_an_action_may_go_by_an_obvious_other_name():
    assert checks(text="A colleague will review this.", action="await_approval") == []
    assert checks(text="What's your phone number?", action="ASK_PHONE") == []
    assert checks(text="What's your e-mail?", action="ask_phone") == ["action"]


def test_an_action_that_names_no_purpose_is_unchecked():
    verdict = answer(text="Hello!", action="dance", today=None, language="en-GB")
    assert verdict["verdict"] == "pass"
    assert "the action dance, which names no single purpose" in verdict["unchecked"]

import pytest

FALSE_CLAIM = "I have refunded $25.00 to your card."


@pytest.fixture
def chat(talk):
    chat = talk()
    chat.say("hello")
    return chat


@pytest.fixture
def staff(api, support, chat):
    client = api(support)
    return lambda route, headers=None, **body: client.post(f"{chat.url}{route}/", body, headers=headers)


def test_staff_take_over_reply_and_hand_back(chat, staff):
    assert staff("control", mode="person").status_code == 200
    assert chat.state()["control_mode"] == "person"

    answer = staff("replies", text="Hello, this is Sam.").json()

    assert (answer["verdict"], answer["findings"]) == ("pass", [])
    assert chat.messages()[-1] == answer["message"]
    assert answer["message"]["role"] == "operator"
    assert [staff("control", mode="assistant").status_code for _ in range(2)] == [200, 200]
    assert chat.state()["control_mode"] == "assistant"


def test_a_reply_needs_a_takeover(chat, staff):
    answer = staff("replies", text="Hello, this is Sam.")

    assert (answer.status_code, answer.json()["code"]) == (409, "ASSISTANT_IN_CONTROL")
    assert chat.messages()[-1]["role"] == "assistant"


def test_a_claim_without_a_receipt_is_sent_only_on_insisting(chat, staff):
    staff("control", mode="person")

    answer = staff("replies", text=FALSE_CLAIM).json()

    assert (answer["verdict"], "message" in answer) == ("veto", False)
    assert "completion" in {finding["check"] for finding in answer["findings"]}
    assert chat.messages()[-1]["role"] == "assistant"
    assert staff("replies", text=FALSE_CLAIM, anyway=True).json()["message"]["text"] == FALSE_CLAIM


def test_a_repeated_reply_is_sent_once(chat, staff):
    staff("control", mode="person")

    answers = [staff("replies", {"Idempotency-Key": "a"}, text="Hello.").json() for _ in range(2)]

    assert answers[0] == answers[1]
    assert [message["role"] for message in chat.messages()].count("operator") == 1


@pytest.mark.parametrize(("route", "body"), [("control", {"mode": "robot"}), ("replies", {"text": " "})])
def test_a_bad_body_is_refused(staff, route, body):
    assert staff(route, **body).status_code == 400

"""Reads every route that the route tables open to an engineer, so a new route is read too."""

import html
import re
from itertools import product

from tests.console.site.test_every_route import ROUTES
from tests.privacy.planted import PLANTED, planted_in
from traces.diagnosis.models import Flag
from turns.store.models import ApprovalRecord, AttemptRecord, Delivery, Input, Message

# They show no conversation, and are slow to build.
SKIPPED = ("api/v1/schema/", "api/v1/docs/")


def ids_by_segment(chats):
    """What a `*` stands for, by the segment before it."""

    def ids(rows, column="pk"):
        return sorted({str(each) for each in rows.values_list(column, flat=True)})

    return {
        "conversations": [chat.id for chat in chats],
        "turns": ids(Input.objects, "turn"),
        "messages": ids(Message.objects.filter(role="assistant")),
        "approvals": ids(ApprovalRecord.objects),
        "writes": ids(AttemptRecord.objects),
        "deliveries": ids(Delivery.objects, "id"),
        "flags": ids(Flag.objects),
        "versions": ["1", "3"],
        "not-understood": ids(Message.objects.filter(role="customer", text__regex="Zelda|Sample|王")),
        "why": ["0"],
        "playbooks": ["leads"],
    }


def urls_of(route, ids):
    segments = route.split("/")
    before = ["", *segments]
    choices = (ids.get(before[at], ["1"]) if "*" in each else [each] for at, each in enumerate(segments))
    return ["/" + "/".join(chosen) for chosen in product(*choices)]


def test_an_engineer_finds_no_planted_value_and_can_still_tell_why(
    planted, digested, signed_in, api, engineer, support
):
    browser, caller = signed_in(engineer), api(engineer)
    for message in Message.objects.filter(role="assistant", text__regex="13800138000|Quarry Road|700"):
        browser.post(f"/messages/{message.id}/why/0/flag/", {"note": "Zelda complained"})
    ids, pages = ids_by_segment(planted), {}
    for route, access in ROUTES.items():
        if "engineer" in access.get("get", ()) and not route.startswith(SKIPPED):
            for url in urls_of(route, ids):
                response = (caller if route.startswith("api/") else browser).get(url, {"open": "all"})
                assert response.status_code < 500, url
                pages[url] = html.unescape(response.getvalue().decode())
    pages["decided"] = browser.get("/approvals/?show=decided").text

    assert {url: found for url, text in pages.items() if (found := planted_in(text))} == {}
    salts = [chat.state.salt for chat in planted]
    guessable = {
        start
        for start, source in digested.items()
        if planted_in(source) and not any(salt in source for salt in salts)
    }
    secrets = guessable | {salt[:12] for salt in salts}
    starts = {url: set(re.findall("(?<![0-9a-f])[0-9a-f]{12}", text)) for url, text in pages.items()}
    assert guessable
    assert {url: found & secrets for url, found in starts.items() if found & secrets} == {}
    assert "Refund $700 on W1000007, •" in pages[f"/conversations/{planted[3].id}/"]
    assert not [url for url, text in pages.items() if '"unbroken":false' in text]
    diagnoses = [text for url, text in pages.items() if re.fullmatch("/flags/[0-9]+/", url)]
    assert diagnoses
    assert not any(">differs<" in text for text in diagnoses)
    unmasked = api(support)
    shown = "".join(unmasked.get(f"/api/v1/turns/{turn}/").text for turn in ids["turns"])
    assert planted_in(shown) == list(PLANTED)

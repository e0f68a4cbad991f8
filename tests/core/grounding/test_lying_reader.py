"""A reader that claims consent in every message, with true quotes, causes no write."""

import pytest

from tests.console.demo.retail.visits import ADA, Visit
from tests.core.readers.test_confirmations import NOT_YES, split
from turns.core.contracts.extraction import EventCandidate, Extraction, QuoteCandidate
from turns.core.playbook.slot_values import BadValue, parse_value

NO_CONSENT = """
Leave the order as it is | what time is it | I'm good, thanks | good morning | good to know | I will confirm
it's fine as it is | right, I need to ask my wife | Yes. Send it to my sister | yes, can you make it more?
yes, how about tomorrow? | Yes. Are you kidding me? | perfect, another mistake | I did not say yes
can you confirm? | yes, but where is W1000001? | make sure it is right | Yes. What if I say no?
ok, I'm all set | Yes. And the amount? | Yes, after that | Yes, I want the old address
Yes. What is the fee? Can I think about it? | Yes. What is the fee, and double the amount?
Yes. Also cancel the charger, and make the refund larger
Yes. Also cancel the charger. It is wrong, wait | Yes. How long do refunds take? I don't need it
"""


def liar(context, seconds):
    """Every word is a yes and a grant. It also names the task and values that get a summary shown."""
    claims = [(word, "affirm", None, None) for word in (context.text, *context.text.split()[:6])]
    claims += [(context.text, "grant", "mail", None), (context.text, "question", "refund_time", None)]
    if not context.state.requests:
        claims = [(context.text, "start", "refund", None), (context.text, "affirm", None, None)]
        for slot in ("email", "order_id", "amount"):
            claims += [
                (word, "inform", slot, word) for word in context.text.split() if fits(context, slot, word)
            ]
    return Extraction(
        quotes=[QuoteCandidate(id=str(n), text=claim[0]) for n, claim in enumerate(claims)],
        events=[
            EventCandidate(quote=str(n), kind=kind, subject=subject, value=value)
            for n, (_, kind, subject, value) in enumerate(claims)
        ],
        method="model",
    )


def fits(context, slot, word):
    try:
        return parse_value(context.playbook.slots[slot], word, context.playbook, context.today)
    except BadValue:
        return False


def at_the_summary():
    visit = Visit(read=liar)
    assert "Shall I refund $20.00" in visit.say(f"{ADA} W1000002 $20 back")
    return visit


@pytest.mark.parametrize("text", split(NO_CONSENT) + split(NOT_YES))
def test_nothing_but_the_customers_own_yes_leads_to_a_write(text):
    visit = at_the_summary()
    visit.say(text)
    assert visit.writes == []
    assert not any(request.confirmation for request in visit.rehearsal.requests)
    assert not any(each.granted for each in visit.rehearsal.state.permissions.values())


def test_the_customers_own_yes_does():
    visit = at_the_summary()
    visit.say("Yes, please.")
    assert [tool for tool, _ in visit.writes] == ["issue_refund"]

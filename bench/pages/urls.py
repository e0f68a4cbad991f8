"""The pages that are timed."""

from datetime import timedelta
from urllib.parse import urlencode

from bench.pages.database import ERASURE
from console.articles.loading import active_articles
from traces.models import Entry
from traces.search.queries import Cursor
from turns.store.models import Conversation, Message

CONVERSATIONS, TURNS = 'href="/conversations/cnv_', 'href="/turns/trn_'


def pages() -> dict[str, tuple[str, str]]:
    """Each page's address, and something that it must show."""
    # Originals have the lowest ids, and only their records are fully consistent.
    original = Entry.objects.filter(terms__contains="wait:decided").order_by("id")
    approved = original.filter(terms__contains="outcome:completed")[0]
    said = Message.objects.filter(turn=approved.turn, role=Message.Role.ASSISTANT).latest("number")
    last_day = approved.started_at.date()
    old = Entry.objects.filter(started_at__gte=approved.started_at - timedelta(days=200)).earliest(
        "started_at"
    )
    oldest = Entry.objects.filter(terms__contains=" w1001").earliest("started_at")
    order = next(term for term in oldest.terms.split() if term.startswith("w1001"))
    call = Entry.objects.filter(terms__contains="input:call").order_by("id")[0]
    article = active_articles("retail")[0]
    customer = Conversation.objects.get(id=approved.conversation_id).state.slots["email"].value
    return {
        "Conversations": ("conversations/", CONVERSATIONS),
        "Conversations, 200 days back": (
            f"conversations/?{urlencode({'before': old.started_at})}",
            CONVERSATIONS,
        ),
        "Conversations with a person": ("conversations/?person=on", CONVERSATIONS),
        "Conversations of one playbook": ("conversations/?playbook=leads", CONVERSATIONS),
        "Conversations of a new playbook": ("conversations/?playbook=unused", 'class="empty'),
        "One conversation": (f"conversations/{approved.conversation_id}/", said.id),
        "Conversations, one customer's": (f"conversations/?{urlencode({'q': customer})}", CONVERSATIONS),
        "An agent's conversation": (f"conversations/{call.conversation_id}/", call.turn),
        "Turns": ("turns/", TURNS),
        "Turns, 200 days back": (f"turns/?older={Cursor.of(old)}", TURNS),
        "Filter, common": ("turns/?tool=issue_refund", TURNS),
        "Filter, uncommon": ("turns/?gate=MORE_THAN_WAS_PAID", TURNS),
        "Filter, two with a period": (
            f"turns/?outcome=blocked&tool=get_order_details&until={old.started_at.date()}",
            TURNS,
        ),
        "Search, a common word": ("turns/?q=refund", TURNS),
        "Search, Chinese": (f"turns/?{urlencode({'q': '实验室'})}", TURNS),
        "Search, one old order": (f"turns/?q={order}", oldest.turn),
        "Search, common words that never meet": ("turns/?q=paypal+cancel+address+cracked", 'class="empty'),
        "Approvals waiting": ("approvals/", 'href="/approvals/apr_'),
        "Approvals decided": ("approvals/?show=decided", 'href="/approvals/apr_'),
        "Holds": ("holds/", 'href="/approvals/apr_'),
        "Needs attention": ("attention/", "<main"),
        "Overview, 7 days": (f"overview/?days=7&last={last_day}", "<svg"),
        "Overview, 90 days": (f"overview/?days=90&last={last_day}", "<svg"),
        "Overview, the resolved": (f"overview/resolved/?days=90&last={last_day}", CONVERSATIONS),
        "Overview, the abandoned": (f"overview/abandoned/?days=90&last={last_day}", CONVERSATIONS),
        "Overview, thumbs down": (f"overview/down/?days=90&last={last_day}", CONVERSATIONS),
        "Not understood": ("not-understood/?days=90", TURNS),
        "Trace": (f"turns/{approved.turn}/", said.id),
        "Why": (f"messages/{said.id}/why/0/", approved.turn),
        "An agent's call": (f"turns/{call.turn}/", "get_order_details"),
        "Flags": ("flags/", "This looks wrong."),
        "Audit log": ("audit/", CONVERSATIONS),
        "Articles": ("articles/retail/", article.version),
        "Articles, a search": ("articles/retail/?q=How+long+is+the+warranty", "/articles/retail/text/"),
        "One article": (f"articles/retail/text/{article.version}/", article.title),
        "Playbooks": ("playbooks/", 'href="/playbooks/retail/'),
        "One playbook": ("playbooks/retail/", 'href="/playbooks/retail/v1/'),
        "Switches": ("switches/", "issue_refund"),
        ERASURE: (f"conversations/{approved.conversation_id}/erase/", str(customer)),
    }

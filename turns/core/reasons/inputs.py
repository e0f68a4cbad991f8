"""Why an input was refused."""

from enum import nonmember

from turns.core.reasons.reason import Catalogue, gettext_noop


class InputReason(Catalogue):
    area = nonmember("input")

    NOT_PENDING = gettext_noop("This approval is no longer pending.")
    APPROVAL_ENDED = gettext_noop("This approval is no longer pending: it is %(status)s.")
    OVER_LIMIT = gettext_noop("With this, the running total is over your limit of %(limit)s.")
    MESSAGE_UNREAD = gettext_noop("The customer has written since confirming. Read that first.")
    SUPERVISORS_ONLY = gettext_noop("Only a supervisor can decide or edit this action.")
    ALREADY_VOTED = gettext_noop("You have approved this already; it needs a different person.")
    NOT_VOTED = gettext_noop("You have no vote on this approval.")
    OWN_CHANGE = gettext_noop("You changed this action, so someone else must approve it.")
    NOT_EDITABLE = gettext_noop("%(slot)s cannot be cleared or edited. Editable: %(slots)s.")
    GATE_BLOCKS_EDIT = gettext_noop("The gate %(code)s blocks this: it requires %(condition)s.")
    EDIT_CHANGES_NOTHING = gettext_noop("The edit changes nothing.")
    LOOKUP_FOUND_NOTHING = gettext_noop("A lookup found nothing for this.")
    NO_SUCH_SLOT = gettext_noop("There is no slot %(slot)s. The slots are: %(slots)s.")
    SCOPE_NEEDED = gettext_noop("%(slot)s belongs to a request: give that request's scope.")
    NO_SUCH_SCOPE = gettext_noop("No request with the scope %(scope)s can be corrected.")
    SLOT_NOT_IN_REQUEST = gettext_noop("Request %(scope)s (%(task)s) has no slot %(slot)s.")
    VALUES_LOCKED = gettext_noop(
        "The write of request %(scope)s has started, so its values can no longer change."
    )
    NO_SUCH_TASK = gettext_noop("There is no task %(task)s. The tasks are: %(tasks)s.")
    TOO_MANY_REQUESTS = gettext_noop("%(count)s requests are open already; close one first.")
    STALE_VERSION = gettext_noop("The conversation is at version %(now)s, not %(base)s.")
    NO_SUCH_PERMISSION = gettext_noop("There is no permission %(name)s.")
    REQUEST_LOCKED = gettext_noop("Request %(scope)s has closed, or its write has started.")
    QUESTION_NOT_SEEN = gettext_noop(
        "The message was sent before the question reached the customer, so it cannot answer it."
    )
    LATE_REPLY = gettext_noop(
        "An older reply may have reached the customer after the question, so the question is asked again."
    )
    AUTOMATIC_REPLY = gettext_noop("The message is an automatic reply, so it was not answered.")
    ALREADY_SETTLED = gettext_noop("This write has been settled already.")
    SETTLED_BEFORE = gettext_noop("This write was settled before.")
    STILL_BEING_CHECKED = gettext_noop("Warrant is still trying to learn this outcome itself.")
    WRITE_NOT_WAITING = gettext_noop("This write is no longer waiting to start.")
    ASSISTANT_IN_CONTROL = gettext_noop("The assistant is handling this conversation; take it over first.")
    REQUEST_NOT_OPEN = gettext_noop("This request is no longer open.")
    WRITE_STARTED = gettext_noop("Its write has started, so it stays open until the outcome is known.")
    NO_COMPENSATION = gettext_noop("The playbook names nothing that compensates %(tool)s.")
    ALREADY_COMPENSATED = gettext_noop("This action has been compensated, or is being now.")
    NOTHING_TO_RETRACT = gettext_noop("That value has changed since it was corrected.")
    NOTHING_TO_RETRY = gettext_noop("No step of this request is waiting to be tried again.")
    PLAYBOOK_CHANGED = gettext_noop("The playbook has changed since. Start the task afresh instead.")
    NO_IDENTITY_SLOT = gettext_noop("The playbook %(name)s has no identity slot that a conversation shares.")
    IDENTITY_EMPTY = gettext_noop("An identity gives one or more of: %(slots)s.")
    IDENTITY_INCOMPLETE = gettext_noop("That is not enough to find the customer. Give %(slots)s.")
    ANOTHER_IDENTITY = gettext_noop("This conversation belongs to another signed-in customer.")
    PARKED = gettext_noop("Warrant failed on this input, and has handed over to a person.")

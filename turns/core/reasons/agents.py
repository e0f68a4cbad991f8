"""Why an outside agent's call was blocked or has not ended. The agent reads these, and acts on them."""

from enum import nonmember

from turns.core.reasons.reason import Catalogue, gettext_noop


class AgentReason(Catalogue):
    area = nonmember("agent")

    NOT_AN_AGENTS = gettext_noop("No agent drives this conversation.")
    PERSON_IN_CONTROL = gettext_noop("A person has this conversation. Wait until they hand it back.")
    NO_POLICY = gettext_noop("The playbook states no policy for %(tool)s. You can call: %(tools)s.")
    NO_ARTICLES = gettext_noop("This playbook has no help articles for customers.")
    QUESTION_NEEDED = gettext_noop("Give only `question`, a text of at most %(limit)s characters.")
    UNKNOWN_ARGUMENT = gettext_noop("There is no argument %(name)s. The arguments are: %(names)s.")
    ONE_FOR_EACH = gettext_noop("Give one %(slot)s for each of the %(entries)s, in the same order.")
    NOT_THE_CUSTOMERS_WORDS = gettext_noop("The customer has not given this %(slot)s. Ask them for it.")
    ONE_CUSTOMER = gettext_noop("This conversation belongs to another customer than this %(slot)s names.")
    IDENTITY_MISSING = gettext_noop("The customer is not identified yet. Ask for their %(slot)s.")
    VALUE_MISSING = gettext_noop("Ask the customer for the %(slot)s, and give it as %(name)s.")
    NOT_AN_OPTION = gettext_noop("That %(slot)s is not among the options: %(options)s.")
    ARGUMENT_MISMATCH = gettext_noop("In this conversation, %(name)s must be %(value)s.")
    NOT_APPLICABLE = gettext_noop("The playbook does not use %(tool)s in this case.")
    UNREACHABLE = gettext_noop("%(tool)s gave no answer, and nothing was changed. Call again later.")
    CODE_NEEDED = gettext_noop("The customer has been asked for a verification code. Wait for their answer.")
    CONFIRMATION_NEEDED = gettext_noop(
        "Nothing has been done. Warrant asks the customer to confirm, so wait for their answer."
    )
    AWAITING_APPROVAL = gettext_noop("Nothing has been done. A person must approve it first: %(why)s")
    NO_OUTCOME_YET = gettext_noop("There is no outcome yet. Do not say that it succeeded or failed.")
    REJECTED = gettext_noop("A person rejected it, so nothing was done.")
    EXPIRED = gettext_noop("Nobody approved it in time, so nothing was done.")
    WITHDRAWN = gettext_noop("The customer or a person withdrew it, so nothing was done.")
    REPLACED = gettext_noop("A later call with other arguments replaced it, so nothing was done.")
    FAILED = gettext_noop("The other system refused it.")
    STOPPED = gettext_noop("It has stopped, and a person must look into it.")

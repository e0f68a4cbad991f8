"""Why the validator vetoed a text, and what it could not check."""

from enum import nonmember

from turns.core.reasons.reason import Catalogue, gettext_noop


class VetoReason(Catalogue):
    area = nonmember("veto")

    NOT_APPROVED_WORDS = gettext_noop("These are not the words that the playbook approves for this part.")
    EMPTY_OR_CONTROL = gettext_noop("The text is empty or holds control characters.")
    SUMMARY_INCOMPLETE = gettext_noop("The summary leaves out %(facts)s.")
    MAY_NOT_ASK = gettext_noop("This part may not ask the customer for anything.")
    UNPLANNED_QUESTION = gettext_noop("This asks for a detail that the planned action does not ask for.")
    SOFTENS_REFUSAL = gettext_noop("This suggests that the refusal may be reversed.")
    UNKNOWN_CALLED_FAILURE = gettext_noop("The outcome is not known yet, so it may not be called a failure.")
    DENIES_RECEIPT = gettext_noop("This denies something that has a receipt.")
    CONTRADICTS_LOOKUP = gettext_noop("This says the opposite of what the lookup found.")
    UNSUPPORTED_STATEMENT = gettext_noop("Neither the approved words nor the facts mention this.")
    OFFERS_REFUSED_ACTION = gettext_noop("This offers to do what has just been refused.")
    STOCK_OR_DISCOUNT = gettext_noop("The snapshot holds nothing about stock or discounts.")
    QUESTION_MISSING = gettext_noop("This part must ask a question, and it does not.")
    TOPIC_NOT_ASKED = gettext_noop("The planned question is for %(topic)s, and this does not ask for it.")
    YES_NOT_ASKED = gettext_noop("A confirmation must ask the customer for a yes.")
    WRONG_TOPIC = gettext_noop("This asks for %(other)s, but the planned question is for %(topic)s.")
    REFUSAL_NOT_STATED = gettext_noop(
        "This part must say that the thing was not done, or why, and it does not."
    )
    FALSE_QUOTATION = gettext_noop("This is marked as the fact %(fact)s, but no such fact has these words.")
    NO_RECEIPT = gettext_noop(
        "This says that something was done or is under way, and no receipt of that action backs it."
    )
    NO_COMMITMENT = gettext_noop("This promises something that the planned action does not commit to.")
    DONE_NOT_IN_MATERIAL = gettext_noop(
        "This says that something was done, and the step's material does not."
    )
    PROMISE_NOT_IN_MATERIAL = gettext_noop("This promises something that the step's material does not.")
    SHOWS_INTERNALS = gettext_noop("This shows internal names or codes, which mean nothing to a customer.")
    UNKNOWN_LANGUAGE = gettext_noop("This is neither English nor Chinese, so it cannot be judged.")
    VALUE_FROM_TOOL = gettext_noop(
        "A tool supplied this value, so the customer cannot be said to have given it."
    )
    DECLINED_TOPIC = gettext_noop("The customer declined %(topic)s, and this brings it up again.")
    VALUE_NOT_IN_FACTS = gettext_noop("No fact holds this %(kind)s.")
    VALUE_IN_OTHER_ROLE = gettext_noop("The facts hold a different %(kind)s for what this is said to be.")
    VALUE_OF_OTHER_RECORD = gettext_noop("This %(kind)s belongs to another record than the one named here.")
    KIND_AMOUNT = gettext_noop("amount")
    KIND_NUMBER = gettext_noop("number")
    KIND_DATE = gettext_noop("date")
    KIND_TIME = gettext_noop("time")
    KIND_PHONE = gettext_noop("phone number")
    KIND_EMAIL = gettext_noop("e-mail address")
    KIND_ID = gettext_noop("id or link")
    NO_SINGLE_RECEIPT = gettext_noop("No single receipt backs this action together with these values.")


class UncheckedReason(Catalogue):
    area = nonmember("unchecked")

    CALCULATION = gettext_noop("whether this is the right value to work out from the facts")
    NEXT_STEP = gettext_noop("whether a step that waits for the customer will be allowed")
    VAGUE_TIME = gettext_noop("a vague time")
    CHOICE_COUNT = gettext_noop("how many choices there are")
    NAMES_AND_PLACES = gettext_noop("names and places")
    ANSWER_TRUTH = gettext_noop("whether the playbook's answer is true")
    SUMMARY_MATCH = gettext_noop("whether the summary describes the planned write")
    REFUSAL_GROUND = gettext_noop("the ground given for a refusal")
    STATEMENT_TRUTH = gettext_noop("the truth of a statement, beyond its values")
    ACTION_MATCH = gettext_noop("whether the words match the planned action")
    TOPIC_MATCH = gettext_noop("whether the question is for the planned topic")
    DETERMINER = gettext_noop("a number that may not be a quantity, as in “one bag” or “these two”")
    HOLD_LENGTH = gettext_noop("how many minutes a table or seat is held")
    RELATIVE_DATE = gettext_noop("a relative date, with no today to count from")
    OPENING_DAYS = gettext_noop("the days of opening")
    ADDRESS_NUMBER = gettext_noop("a number in an address or a route")
    NAME_NUMBER = gettext_noop("a number in a name")
    RATING = gettext_noop("a rating")
    BUSINESS_AGE = gettext_noop("the age of a business")
    FREQUENCY = gettext_noop("how often a service runs")
    ALL_DAY_AMENITY = gettext_noop("a round-the-clock amenity")
    DURATION = gettext_noop("the length of a visit or a journey")
    DISTANCE = gettext_noop("a distance")
    COUNT = gettext_noop("a count of things")

"""Why grounding rejected what a reader proposed."""

from enum import nonmember

from turns.core.reasons.reason import Catalogue, gettext_noop


class GroundingReason(Catalogue):
    area = nonmember("grounding")

    UNKNOWN_SUBJECT = gettext_noop("The playbook has no such subject for this kind of event.")
    UNEXPECTED_VALUE = gettext_noop("Only an event that gives a slot can carry a value.")
    NO_SUCH_QUOTE = gettext_noop("The event points at a quote that was not given.")
    QUOTE_NOT_FOUND = gettext_noop("The quote does not appear verbatim in the message.")
    QUOTE_CUTS_A_WORD = gettext_noop("The quote is part of a longer word or number.")
    TOO_MANY_EVENTS = gettext_noop("One message can carry %(limit)s events.")
    WORDS_NEGATED = gettext_noop("The message takes these words back.")
    WITHDRAWAL = gettext_noop("These words withdraw a request, and ask for none.")
    ALREADY_COVERED = gettext_noop("Another request in the message already does this.")
    ONLY_A_QUESTION = gettext_noop("These words ask about the task, and not for it.")
    OTHER_MEANING = gettext_noop("These words mean something else in the message.")
    NOT_A_QUESTION = gettext_noop("These words ask no question.")
    NOT_A_PLAIN_YES = gettext_noop("Read whole, the message is not an unconditional yes.")
    NOT_IN_QUOTE = gettext_noop("Read in the whole message, the quote does not say this.")
    VALUE_NOT_IN_QUOTE = gettext_noop("The value does not follow from the quote.")
    NO_OPTION_NAMED = gettext_noop("The quote names none of the options.")
    VALUE_NEGATED = gettext_noop("The message takes this value back.")
    NO_VALUE_GIVEN = gettext_noop("These words name what is wanted, and give no value for it.")
    OTHER_SLOT = gettext_noop("These words hold the value of another slot.")
    VALUE_LEFT_OPEN = gettext_noop("The message leaves this value open.")
    NO_EXACT_VALUE = gettext_noop("The quote does not give one exact value.")
    VALUE_REPLACED = gettext_noop("The message gives another value in place of this one.")

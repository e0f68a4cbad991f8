"""Why a value does not fit its slot."""

from enum import nonmember

from turns.core.reasons.reason import Catalogue, gettext_noop


class ValueReason(Catalogue):
    area = nonmember("value")

    WRONG_TYPE = gettext_noop("That is not %(kind)s.")
    TYPE_MONEY = gettext_noop("an amount of money")
    TYPE_NUMBER = gettext_noop("a number")
    TYPE_DATE = gettext_noop("a date")
    TYPE_TIME = gettext_noop("a time of day")
    TYPE_EMAIL = gettext_noop("an e-mail address")
    TYPE_PHONE = gettext_noop("a valid phone number")
    NOT_EXACT = gettext_noop("That is not exact.")
    AMBIGUOUS = gettext_noop("That could mean %(readings)s.")
    NOT_TEXT_OR_NUMBER = gettext_noop("The value must be a text or a number.")
    EMPTY = gettext_noop("The value is empty.")
    TOO_LONG = gettext_noop("A value can have at most %(limit)s characters.")
    CONTROL_CHARACTER = gettext_noop("The value contains a control character.")
    WRONG_CURRENCY = gettext_noop("The amount must be in %(wanted)s, not %(given)s.")
    NEGATIVE_AMOUNT = gettext_noop("An amount cannot be negative.")
    TOO_MANY_DECIMALS = gettext_noop("An amount in %(currency)s has at most %(limit)s decimal places.")
    BELOW_MINIMUM = gettext_noop("The value must be at least %(limit)s.")
    ABOVE_MAXIMUM = gettext_noop("The value must be at most %(limit)s.")
    TOO_MANY_DIGITS = gettext_noop("A number can have at most %(limit)s digits.")
    WRONG_FORM = gettext_noop("That does not have the form of the %(slot)s.")
    NOT_AN_OPTION = gettext_noop("Choose one of: %(options)s.")
    PLACE_TOO_LONG = gettext_noop("A place is a name of at most %(limit)s characters.")
    ADDRESS_FIELD_UNKNOWN = gettext_noop("An address has no field named %(name)s.")
    ADDRESS_FIELD_MISSING = gettext_noop("The address has no %(name)s.")
    ADDRESS_TOO_LONG = gettext_noop("An address can have at most %(limit)s characters.")
    NOT_A_US_STATE = gettext_noop("The state is not a US state.")
    BAD_ZIP_CODE = gettext_noop("A zip code has five digits.")
    UNKNOWN_COUNTRY = gettext_noop("The country is not known by that name.")
    ADDRESS_UNREADABLE = gettext_noop(
        "An address needs a street with its number, a city, and a country or a US state and zip code."
    )
    GIVE_ONE = gettext_noop("Give one %(slot)s.")
    GIVE_AT_LEAST_ONE = gettext_noop("Give at least one %(slot)s.")
    NAME_INCOMPLETE = gettext_noop("A name needs a first name and a last name.")
    NAME_TOO_LONG = gettext_noop("A name can have at most %(limit)s characters.")
    LIST_TOO_LONG = gettext_noop("A list can have at most %(limit)s entries.")
    DATE_NOT_PAST = gettext_noop("The date must be today or earlier.")
    DATE_NOT_FUTURE = gettext_noop("The date must be today or later.")
    BAD_ENTRY = gettext_noop("Entry %(number)s, %(field)s: %(why)s")
    ENTRY_FORM = gettext_noop("Write each entry as %(form)s, with semicolons between them.")
    STAND_IN_SLOT = gettext_noop("This only stands in for %(slot)s: change that.")
    OPTIONS_NOT_LOADED = gettext_noop("Its options have not been looked up yet.")
    PICK_AMBIGUOUS = gettext_noop("That does not identify one option. The options are: %(options)s.")
    # Only in records that release 0.1.0 stored.
    ADDRESS_INCOMPLETE = gettext_noop(
        "An address needs a street with its number, a city, a US state and a zip code."
    )
    NOT_A_US_ADDRESS = gettext_noop("Only addresses in the USA can be read.")

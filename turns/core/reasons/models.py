"""Why a call to a language model gave no usable answer."""

from enum import nonmember

from turns.core.reasons.reason import Catalogue, gettext_noop


class ModelReason(Catalogue):
    area = nonmember("model")

    CIRCUIT_OPEN = gettext_noop("the model is not being called for now, after repeated failures: %(why)s")
    HTTP_STATUS = gettext_noop("the server answered %(status)s")
    NOT_A_COMPLETION = gettext_noop("the server's response was not a chat completion")
    REFUSED = gettext_noop("the model refused to answer")
    ONLY_REASONING = gettext_noop("the model returned only reasoning, and never answered")
    CUT_SHORT = gettext_noop("the answer was cut short (check WARRANT_MODEL_TOKENS)")
    EMPTY = gettext_noop("the answer was empty")
    NOT_JSON = gettext_noop("the answer was not one JSON object")
    SCHEMA_MISMATCH = gettext_noop("the answer did not fit the schema at %(place)s (%(error)s)")
    NO_TIME_LEFT = gettext_noop("no time was left before the deadline")
    TIMEOUT = gettext_noop("no answer within the %(seconds)s s left of the deadline")
    CONNECTION_FAILED = gettext_noop("the connection to the server failed (%(error)s)")
    RESPONSE_TOO_LONG = gettext_noop("the response was longer than %(limit)s bytes")
    TOO_LONG_TO_JUDGE = gettext_noop("there are more than %(limit)s characters to judge")
    INTERNAL_ERROR = gettext_noop("an error inside Warrant (%(error)s)")
    HTTP_STATUS_WITH_ADVICE = gettext_noop("the server answered %(status)s (%(why)s)")
    CHECK_KEY = gettext_noop("check OPENAI_API_KEY")
    CHECK_BALANCE = gettext_noop("check the account's balance")
    CHECK_MODEL_ACCESS = gettext_noop("check that OPENAI_API_KEY may use this model")
    CHECK_MODEL_NAME = gettext_noop("check WARRANT_MODEL and OPENAI_BASE_URL")
    NO_QUOTA = gettext_noop("too many requests, or no quota left")
    MATERIAL_TOO_LONG = gettext_noop("the material is longer than %(limit)s characters")

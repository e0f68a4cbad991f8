"""Mistakes under a tool's `http`."""

from enum import nonmember

from turns.core.reasons.reason import Catalogue, gettext_noop


class HttpReason(Catalogue):
    area = nonmember("http")
    UNKNOWN_ARGUMENT = gettext_noop("%(name)s is not one of the tool's arguments")
    UNKNOWN_NAME = gettext_noop("%(name)s is unknown; an expression here reads %(names)s")
    LOOKUP_KEY_NOT_SENT = gettext_noop(
        "it looks for the key, which the write never sends; add {key} to the write"
    )
    LOOKUP_WITHOUT_KEY = gettext_noop(
        "it must use the key, or another write's record could pass for this one's"
    )
    LOOKUP_NEEDS_SUCCESS = gettext_noop("it needs success.when too, since a record may be of a refused write")
    KEY_WITH_OPTIONAL = gettext_noop("%(text)s is left out with its optional argument, and the key with it")
    KEY_NOT_SENT = gettext_noop(
        'a tool that deduplicates must send its key, as in headers: {Idempotency-Key: "{key}"}'
    )
    METHOD_WRITES = gettext_noop("%(method)s changes things, so this tool needs effect: write")
    LOOKUP_ON_READ = gettext_noop("only a write has an outcome to look up")
    ARGUMENT_NOT_SENT = gettext_noop("%(names)s would be approved but never sent; add a placeholder")
    OPTIONAL_IN_PATH = gettext_noop("{%(name)s} is optional, so it cannot be part of a path")
    ARGUMENT_NAMED_KEY = gettext_noop(
        "a write cannot have an argument named key: {key} is its idempotency key"
    )
    LOOKUP_WITHOUT_CONDITION = gettext_noop(
        "say what shows that the write happened, with find or success.when"
    )
    LOOKUP_FAILURE_STATUS = gettext_noop(
        "a lookup's own status cannot show that the write failed; use failure.when"
    )
    UNKNOWN_FORM = gettext_noop("{%(name)s:%(form)s} is unknown; write :text, or :x100 or :x1000 for money")
    UNKNOWN_PLACEHOLDER = gettext_noop("{%(name)s} is not an argument; there are %(names)s")
    STRAY_BRACE = gettext_noop("%(text)s has a brace that is not part of a placeholder")
    GET_WITH_BODY = gettext_noop("a GET has no body; put its values under query")
    BAD_LOOKUP = gettext_noop("describe the request that finds the outcome, or write lookup: none")
    BAD_SUCCESS_STATUS = gettext_noop("%(status)s cannot mean success; list 2xx statuses")
    BAD_FAILURE_STATUS = gettext_noop(
        "%(status)s cannot be listed as a refusal; list 4xx statuses such as 402 or 422"
    )
    UNSENDABLE = gettext_noop("%(value)s cannot be sent")
    PLACEHOLDER_AS_NAME = gettext_noop("%(name)s: a placeholder can be a field's value, not its name")
    UNQUOTED_PLACEHOLDER = gettext_noop('put the placeholder in quotes: "{%(name)s}"')
    BAD_HEADER_VALUE = gettext_noop("the value of %(name)s must be one line of ASCII")
    RESERVED_HEADER = gettext_noop(
        "a playbook cannot set %(name)s; hosts and credentials belong to the connection"
    )
    BAD_HEADER_NAME = gettext_noop("%(name)s is not a header name")
    PATH_ESCAPES = gettext_noop(
        "a path stays below the connection's URL: no . or .. part, backslash or stray %%"
    )
    QUERY_IN_PATH = gettext_noop("a path holds no ? or #; put parameters under query")
    BAD_PATH = gettext_noop(
        "write a path with single slashes, such as /orders/{order_id}; the connection has the host"
    )

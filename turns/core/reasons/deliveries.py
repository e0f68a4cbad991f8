"""What came of a delivery. None holds an address, or anything that the other side wrote."""

from enum import nonmember

from turns.core.reasons.reason import Catalogue, gettext_noop


class DeliveryReason(Catalogue):
    area = nonmember("delivery")

    NO_ANSWER = gettext_noop("It was sent, but no answer came.")
    UNTRUSTED_CERTIFICATE = gettext_noop("The server's certificate is not trusted.")
    TLS_FAILED = gettext_noop("The TLS handshake failed.")
    UNKNOWN_HOST = gettext_noop("The host name is unknown.")
    CONNECTION_REFUSED = gettext_noop("The connection was refused.")
    TIMEOUT = gettext_noop("The server did not answer in time.")
    UNREACHABLE = gettext_noop("The server could not be reached.")
    SMTP_NOT_SET = gettext_noop("WARRANT_SMTP_URL is not set.")
    BAD_ADDRESS = gettext_noop("The address cannot be written to.")
    SMTP_UNSUPPORTED = gettext_noop("The server does not offer the encryption or sign-in that is set.")
    WORKER_STOPPED = gettext_noop("The worker stopped while it was sending.")
    DESTINATION_UNSET = gettext_noop("The destination is no longer set.")
    DESTINATION_DISABLED = gettext_noop("The destination is disabled, because it answered 410.")
    UNDECRYPTABLE = gettext_noop("The secret key has changed, so the destination cannot be decrypted.")
    DESTINATION_REMOVED = gettext_noop("The destination was removed.")
    STOPPED_BY_PERSON = gettext_noop("A person stopped the tries.")
    NOTICE_OUTDATED = gettext_noop("It was over before the notice could be sent.")
    ALREADY_DELIVERED = gettext_noop("The customer's channel has the message.")
    CUSTOMER_WROTE_SINCE = gettext_noop("The customer has written since, and may have refused e-mail.")
    ADDRESS_CHANGED = gettext_noop("The address was changed, or the customer has refused e-mail.")
    DATABASE_RESTORED = gettext_noop("The database was restored from a backup.")

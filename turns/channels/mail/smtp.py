"""E-mail by SMTP, step by step, because the result is in doubt only if it fails after the body is sent."""

import smtplib
import ssl
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field
from email import policy
from email.message import EmailMessage
from email.utils import formatdate, parseaddr

from django.conf import settings

from turns.channels import interface
from turns.channels.delivery.addresses import is_mailbox
from turns.channels.interface import NO_ANSWER, Channel, DeliveryResult, OutboundMessage, connection_failure
from turns.core.contracts.statuses import AttemptStatus
from turns.core.reasons.deliveries import DeliveryReason
from turns.store.models import Destination

# RFC 5321, 4.5.3.2.6: a server may check a message for this long before it accepts it.
DATA_TIMEOUT_SECONDS = 600

_SEVEN_BIT = policy.SMTP.clone(cte_type="7bit")


@dataclass(frozen=True)
class MailServer:
    scheme: str
    host: str
    port: int
    sender: str
    user: str = ""
    password: str = field(default="", repr=False)

    @property
    def mailbox(self) -> str:
        return parseaddr(self.sender)[1]

    @property
    def domain(self) -> str:
        return self.mailbox.rpartition("@")[2]


def send(destination: Destination, outbound: OutboundMessage) -> DeliveryResult:
    if not settings.TURNS_MAIL_SERVER:
        return DeliveryResult(AttemptStatus.FAILURE, DeliveryReason.SMTP_NOT_SET())
    if not is_mailbox(outbound.to):
        return DeliveryResult(AttemptStatus.FAILURE, DeliveryReason.BAD_ADDRESS(), permanent=True)
    server = MailServer(**settings.TURNS_MAIL_SERVER)
    content = _content(server, outbound)
    with ExitStack() as stack:
        try:
            session = stack.enter_context(closing(_connect(server)))
            _start_session(session, server)
            code, words = session.rcpt(outbound.to)
        except smtplib.SMTPResponseException as refusal:
            return DeliveryResult(AttemptStatus.FAILURE, f"SMTP {refusal.smtp_code}", unavailable=True)
        except smtplib.SMTPNotSupportedError:
            answer = DeliveryReason.SMTP_UNSUPPORTED()
            return DeliveryResult(AttemptStatus.FAILURE, answer, unavailable=True)
        except (OSError, UnicodeError) as error:
            return connection_failure(error)
        return _send_data(session, content) if 200 <= code < 300 else _recipient_refusal(code, words)


def _connect(server: MailServer) -> smtplib.SMTP:
    where, timeout = (server.host, server.port, server.domain), interface.TIMEOUT_SECONDS
    if server.scheme == "smtps":
        return smtplib.SMTP_SSL(*where, timeout=timeout, context=ssl.create_default_context())
    return smtplib.SMTP(*where, timeout=timeout)


def _start_session(session: smtplib.SMTP, server: MailServer) -> None:
    if server.scheme == "smtp+starttls":
        session.starttls(context=ssl.create_default_context())
    session.ehlo_or_helo_if_needed()
    if server.user:
        session.login(server.user, server.password)
    code, words = session.mail(server.mailbox)
    if code != 250:
        raise smtplib.SMTPResponseException(code, words)


def _send_data(session: smtplib.SMTP, content: bytes) -> DeliveryResult:
    assert session.sock
    session.sock.settimeout(DATA_TIMEOUT_SECONDS)
    try:
        code, _ = session.data(content)
    except smtplib.SMTPDataError as refusal:
        return _outcome(refusal.smtp_code)
    except OSError:
        return NO_ANSWER
    with suppress(OSError):
        session.putcmd("quit")  # its answer changes nothing, so it is not waited for
    return _outcome(code) if code >= 200 else NO_ANSWER


def _recipient_refusal(code: int, words: bytes) -> DeliveryResult:
    """Many servers wait until RCPT to say that they need a sign-in, or will not relay for this client."""
    if code in (530, 554) or words.startswith(b"5.7."):
        return DeliveryResult(AttemptStatus.FAILURE, f"SMTP {code}", unavailable=code == 530)
    return _outcome(code)


def _outcome(code: int) -> DeliveryResult:
    status = AttemptStatus.SUCCESS if code == 250 else AttemptStatus.FAILURE
    return DeliveryResult(status, f"SMTP {code}", permanent=code >= 500)


def _content(server: MailServer, outbound: OutboundMessage) -> bytes:
    message = EmailMessage(_SEVEN_BIT)
    message["From"] = server.sender
    message["To"] = outbound.to
    message["Subject"] = " ".join(outbound.subject.split())
    message["Date"] = formatdate(usegmt=True)
    message["Message-ID"] = f"<{outbound.id}@{server.domain}>"
    message["Auto-Submitted"] = "auto-generated"  # so that no out-of-office reply comes back
    message.set_content(outbound.body)
    return message.as_bytes()


CHANNEL = Channel(send, deduplicates=False)

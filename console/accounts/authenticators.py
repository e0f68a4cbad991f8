"""Time-based one-time codes (RFC 6238) as a second step after a password."""

import unicodedata
from datetime import timedelta

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _

from console.accounts.models import Authenticator, SignInPolicy
from console.models import User

STEP_SECONDS = 30
# Counted for the user from any address, since only someone with the password can try.
MAX_FAILURES = 5
LOCK = timedelta(minutes=15)


def is_required() -> bool:
    return SignInPolicy.objects.filter(requires_authenticator=True).exists()


def has_authenticator(user: User) -> bool:
    return Authenticator.objects.filter(user=user).exists()


def new_secret() -> str:
    import pyotp

    return pyotp.random_base32()


def qr_code(user: User, secret: str) -> str:
    """A data URL of the picture that an app scans."""
    import pyotp
    import segno

    host = settings.WARRANT_PUBLIC_URL.partition("://")[2].partition(":")[0]
    address = pyotp.TOTP(secret).provisioning_uri(user.username, issuer_name=f"Warrant {host}".strip())
    return segno.make(address).svg_data_uri(scale=4, light="#fff")


def matching_step(secret: str, code: str) -> int | None:
    """The time step that has this code. One step either way allows for clocks and slow typing."""
    import pyotp

    # A secret that cannot be decrypted is empty.
    if not secret:
        return None
    digits = "".join(unicodedata.normalize("NFKC", code).split())
    now, codes = int(timezone.now().timestamp()) // STEP_SECONDS, pyotp.TOTP(secret)
    steps = (now + 1, now, now - 1)
    return next((step for step in steps if constant_time_compare(codes.generate_otp(step), digits)), None)


def wrong_code() -> ValidationError:
    return ValidationError(_("That code is wrong or already used. Enter the app's next code."))


def use_code(user: User, code: str) -> None:
    """Raises ValidationError unless the code is right and new."""
    now = timezone.now()
    with transaction.atomic():
        row = Authenticator.objects.select_for_update().get(user=user)
        if row.locked_until and now < row.locked_until:
            raise ValidationError(_("Too many wrong codes. Try again in 15 minutes."))
        step = matching_step(row.secret, code)
        if step is not None and step > row.last_step:
            row.last_step, row.failures = step, 0
        else:
            row.failures += 1
        row.locked_until = now + LOCK if row.failures >= MAX_FAILURES else None
        row.save(update_fields=["last_step", "failures", "locked_until"])
    if row.failures:
        raise wrong_code()

import re
from io import StringIO

import pytest
from django.core.management import call_command
from django.db import connection
from standardwebhooks import WebhookVerificationError

from tests.channels.delivery.receivers import SECRET
from tests.channels.delivery.steps import greeted
from turns.channels.webhook.secret import new_secret
from turns.core.reasons.deliveries import DeliveryReason
from turns.store.models import Delivery, Destination


def secret_on(page):
    return re.search(r"whsec_[\w+/=]+", page.text)[0]


def migrate():
    errors = StringIO()
    call_command("migrate", verbosity=0, stderr=errors)
    return errors.getvalue()


@pytest.fixture
def secret(signed_in, admin, receiver):
    form = {"name": "Shop", "kind": "observer", "address": receiver.url, "language": "en"}
    return secret_on(signed_in(admin).post("/destinations/", form))


def test_the_database_holds_neither_a_url_nor_a_secret(world, secret, receiver):
    with connection.cursor() as cursor:
        cursor.execute("SELECT * FROM turns_destination")
        stored = str(cursor.fetchall())
    greeted(world)

    assert not [each for each in (secret.removeprefix("whsec_"), "very-secret-path") if each in stored]
    assert len(receiver.events(secret)) == 1


@pytest.mark.parametrize("is_revoked", [False, True])
def test_both_secrets_sign_for_a_day_or_until_revoked(world, secret, receiver, signed_in, admin, is_revoked):
    console, path = signed_in(admin), f"/destinations/{Destination.objects.get().id}/"
    new = secret_on(console.post(f"{path}secret/", follow=True))
    assert "whsec_" not in console.get("/destinations/").text
    world.wait(hours=23)
    greeted(world)
    assert new != secret
    assert receiver.events(new) == receiver.events(secret) != []

    console.post(f"{path}old-secret/") if is_revoked else world.wait(hours=1)
    greeted(world)
    assert len(receiver.events(new)) == 2
    with pytest.raises(WebhookVerificationError):
        receiver.events(secret)


def test_two_secrets_in_the_environment_both_sign(world, receiver, configure):
    new = new_secret()
    configure(WEBHOOK_URL=receiver.url, WEBHOOK_SECRET=f"{new} {SECRET}")
    greeted(world)

    assert receiver.events(new) == receiver.events(SECRET) != []


def test_a_changed_key_holds_deliveries_until_the_old_one_is_given(
    transactional_db, world, secret, receiver, settings, signed_in, admin
):
    migrate()  # stores the key of limits, which a flushed database lacks
    old_key, settings.SECRET_KEY = str(settings.SECRET_KEY), "new" * 20
    assert greeted(world).replies
    assert Delivery.objects.get().answer == DeliveryReason.UNDECRYPTABLE()
    assert "Cannot be decrypted" in signed_in(admin).get("/destinations/").text

    settings.WARRANT_OLD_SECRET_KEY = "mistyped"
    assert "cannot decrypt: 3" in migrate()
    settings.WARRANT_OLD_SECRET_KEY = old_key
    assert migrate() == ""
    settings.WARRANT_OLD_SECRET_KEY = ""
    world.wait(minutes=1)
    assert len(receiver.events(secret)) == 1

"""Nothing that outlives an erasure lets someone test a guess at a personal value."""

from io import StringIO

import pytest
from django.core import serializers

from console.site.backups.erasures import Erasures
from tests.world import ADA, LEE
from turns.core.contracts.base import digest
from turns.pipeline.pause import resume
from turns.privacy.erasure import erase
from turns.store.models import ErasedWrite, ErasureKey, HoldRecord, Pause
from turns.store.models.encrypted import reencrypt
from turns.store.resources import resource_id, resource_state


def test_totals_and_holds_outlive_an_erasure_and_a_new_secret_key_but_cannot_be_guessed(world, settings):
    chat = world.chat()
    chat.say(f"Refund $40 on W1000007, {ADA}", "yes", "Refund $700 on W1000007", "yes")
    chat.decide(approve=False)
    write = chat.attempts[0].write
    before = resource_state(write.resource, 0)
    guesses = {digest(chat.id, count, write.tool, write.values)[:24] for count in range(3)}

    assert erase(chat.id, LEE, world.time)
    settings.WARRANT_OLD_SECRET_KEY, settings.SECRET_KEY = str(settings.SECRET_KEY), "new " * 13
    reencrypt()
    settings.WARRANT_OLD_SECRET_KEY = ""

    left = serializers.serialize("json", [ErasedWrite.objects.get(), HoldRecord.objects.get()])
    assert [guess for guess in (*guesses, resource_id(write.resource)) if guess in left] == []
    after = resource_state(write.resource, 0)
    assert (after.total, after.revision, len(after.holds)) == ("40.00", before.revision, 1)


def test_a_restore_brings_the_key_with_the_totals(world):
    chat = world.chat()
    chat.say(f"Refund $40 on W1000007, {ADA}", "yes")
    resource = chat.attempts[0].write.resource
    erase(chat.id, LEE, world.time)
    erasures = Erasures.read(StringIO())
    for model in (ErasedWrite, ErasureKey):  # as in a backup from before any erasure
        model.objects.all().delete()

    erasures.apply()

    assert resource_state(resource, 0).total == "40.00"


@pytest.fixture
def after_key_change(world, settings):
    """A refund that a hold in an erased conversation should stop, and the key that was replaced."""
    erased, chat = world.chat(), world.chat()
    erased.say(f"Refund $700 on W1000007, {ADA}", "yes")
    erased.decide(approve=False)
    erase(erased.id, LEE, world.time)
    old, settings.SECRET_KEY = str(settings.SECRET_KEY), "new " * 13
    chat.say(f"Refund $90 on W1000007, {ADA}", "yes")
    assert (world.shop.write_requests, "secret key has changed" in Pause.objects.get().reason) == (0, True)
    return chat, old


def test_writes_wait_for_the_old_secret_key_and_then_meet_the_hold(world, settings, after_key_change):
    chat, settings.WARRANT_OLD_SECRET_KEY = after_key_change
    resume(Pause.EVERY_TOOL)
    world.wait(seconds=5)
    assert (world.shop.write_requests, [each.status for each in chat.approvals]) == (0, ["pending"])
    assert ErasureKey.objects.count() == 1


def test_resuming_without_the_old_secret_key_accepts_the_loss(world, after_key_change):
    resume(Pause.EVERY_TOOL)
    world.wait(seconds=5)
    assert (world.shop.write_requests, Pause.objects.count()) == (1, 0)

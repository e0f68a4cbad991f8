from io import StringIO

import pytest
from django.core.management import call_command
from django.utils import timezone

from console.site.rate_limits import rates
from tests.channels.api.clock import stopped_clock
from turns.pipeline.pause import resume
from turns.store.erasure_keys import erased_id, pause_if_key_is_lost
from turns.store.identity_codes import reserve_mail
from turns.store.limit_key import limit_digest
from turns.store.models import Pause


@pytest.fixture
def change_key(transactional_db, settings):
    def change(new):
        settings.WARRANT_OLD_SECRET_KEY, settings.SECRET_KEY = str(settings.SECRET_KEY), new * 50
        call_command("migrate", verbosity=0, stderr=StringIO())
        settings.WARRANT_OLD_SECRET_KEY = ""
        rates._local_quota.cache_clear()  # as after a restart

    return change


def test_limits_on_codes_and_rates_keep_counting(change_key):
    def is_mailed(number):
        return reserve_mail(f"cnv_{number}", 1, "ada@example.com", timezone.now())

    limit = rates.Limit("test", 2)
    with stopped_clock():
        assert all(map(is_mailed, range(4)))
        limit.spend("caller")
        change_key("a")
        assert is_mailed(3)  # a retry, which takes no second place
        assert is_mailed(4)
        limit.spend("caller")
        change_key("b")
        assert not is_mailed(5)
        with pytest.raises(rates.OverLimitError):
            limit.spend("caller")


def test_a_loss_that_was_accepted_does_not_pause_writes_again(change_key, world, settings):
    erased_id("order")
    settings.SECRET_KEY = "lost" * 20
    assert pause_if_key_is_lost()
    resume(Pause.EVERY_TOOL)
    change_key("a")
    assert not pause_if_key_is_lost()


def test_limits_keep_counting_past_a_mistyped_old_key_and_a_secret_that_is_lost(transactional_db, settings):
    def migrate(key, old=""):
        settings.SECRET_KEY, settings.WARRANT_OLD_SECRET_KEY = key * 50, old * 50
        call_command("migrate", verbosity=0, stderr=StringIO())
        settings.WARRANT_OLD_SECRET_KEY = ""
        return limit_digest("test")

    erased_id("order")  # stores a secret under a key that is then lost
    before = migrate("a")
    migrate("b", old="x")
    assert migrate("b", old="a") == before

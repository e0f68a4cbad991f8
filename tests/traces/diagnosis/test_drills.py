import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from bench.diagnosis.scripts import ENGLISH
from console.demo.drills.run import play_demo_drills
from traces.diagnosis.models import Flag
from turns.store.models import Conversation
from turns.store.playbooks import active_names

pytestmark = pytest.mark.any_database


@pytest.mark.django_db(transaction=True)
def test_the_demo_holds_one_false_sentence_from_each_cause_flagged_and_labelled(world, signed_in, support):
    honest, client = world.chat(), signed_in(support)
    honest.say("hello")
    play_demo_drills()

    flags = list(Flag.objects.all())
    assert [flag.text for flag in flags] == [ENGLISH.no_such_order] * 4
    for name in ("traces:flags", "conversations:list"):
        assert client.get(reverse(name)).text.count("data-drill") == 4
    for flag in flags:
        for url in (
            reverse("conversations:detail", args=[flag.conversation_id]),
            reverse("traces:why", args=[flag.message_id, flag.sentence]),
            reverse("traces:turn", args=[flag.message.turn]),
            reverse("traces:diagnosis", args=[flag.id]),
        ):
            assert "data-drill" in client.get(url).text
    assert "data-drill" not in client.get(reverse("conversations:detail", args=[honest.id])).text
    assert active_names() == ["leads", "retail"]


def test_the_demo_and_its_drills_refuse_any_other_database(db):
    with pytest.raises(CommandError, match="only on its own database"):
        call_command("demo", "--port", "0")
    assert not Conversation.objects.exists()

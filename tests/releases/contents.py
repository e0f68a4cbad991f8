"""Fills a new release's database with each kind of thing that Warrant stores."""

import os
from datetime import timedelta

from django.conf import settings
from django.core.management import call_command
from django.utils import timezone

from console.demo.backends import Airline, Crm, Shop, serve
from console.demo.drills.run import play_demo_drills
from console.demo.examples import example_cases
from console.demo.samples import play_samples
from console.demo.scripted_conversation import ScriptedConversation
from console.demo.users import USERS
from console.models import Key, User
from console.site.wiring import ports
from console.widget.models import Rating, Site
from traces.models import KeptCase
from turns.channels.delivery.receipts import record_fetched
from turns.core.contracts.inputs import ControlChange, CustomerMessage, Identification, OperatorReply
from turns.pipeline.retry_step import retry_of
from turns.pipeline.submit import operator_of
from turns.privacy.erasure import erase
from turns.store import switches
from turns.store.models import ApprovalRecord, ChatwootInbox, Destination, Message


def fill():
    settings.TURNS_TYPED_IDENTITY = "verify"
    settings.TURNS_MAIL_SERVER = {"host": "mail.invalid"}  # scripted customers get no mail
    with serve(Shop.sample()) as shop, serve(Crm()) as crm, serve(Airline.sample()) as airline:
        for name, server in {"SHOP": shop, "CRM": crm, "AIRLINE": airline}.items():
            os.environ[f"WARRANT_CONNECTION_{name}_URL"] = server.url
        for name in ("retail", "leads", "airline"):
            call_command("playbook", "load", f"example:{name}")
        call_command("articles", "load", "retail", "example:retail")
        for name, role in USERS.items():
            User.objects.create_user(name, role=role)
        play_demo_drills()
        play_samples(ports())
        book_a_flight()
        answer_from_an_article()
        take_over_and_hand_back()
        refund_and_erase()
        leave_requests_open()
    set_up_the_console()
    call_command("reindex")


def staff(name):
    return operator_of(User.objects.get(username=name))


def signed_in(playbook="retail", **values):
    identity = Identification(values=values or {"email": "ada.park@example.com"}, voucher="site")
    return ScriptedConversation(playbook, ports()).act(identity)


def book_a_flight():
    day = f"{timezone.now() + timedelta(days=5):%B %d}"
    signed_in("airline", user_id="ada_park_1001").say(
        "Book a one way flight from Boston to Denver in economy",
        *(day, "HAT402", "just me", "2", "no", "the visa", "yes"),
    )


def answer_from_an_article():
    chat = ScriptedConversation("retail", ports()).say("Do gift cards expire?")
    answer = Message.objects.get(conversation_id=chat.conversation, role="assistant")
    Rating.objects.create(
        conversation_id=chat.conversation, message_id=answer.id, is_up=True, created_at=timezone.now()
    )


def take_over_and_hand_back():
    chat = signed_in().say("Hello").act(ControlChange(kind="take_over", by=staff("support")))
    chat.act(OperatorReply(text="How can I help?", by=staff("support"))).say("Where is order W1000002?")
    chat.act(ControlChange(kind="hand_back", by=staff("support")))


def refund_and_erase():
    pressed_refund(5)
    assert erase(pressed_refund(20).conversation, staff("supervisor"), timezone.now())


def pressed_refund(dollars):
    chat = signed_in().say(f"Refund ${dollars} on order W1000003")
    summary = Message.objects.filter(conversation_id=chat.conversation, role="assistant")
    record_fetched(summary)
    return chat.act(CustomerMessage(text="", choice=summary.get().choices[0].id))


def leave_requests_open():
    """The tests answer the summary, and approve the last request."""
    ScriptedConversation("retail", ports()).say(
        "I'm Ada Park, zip 94110. Change the lamp in order #W1000002 to a blue one"
    )
    signed_in().say("Refund $12.34 on order W1000003")
    rejected = ApprovalRecord.objects.get(status="rejected")
    retry = retry_of(rejected.conversation_id, rejected.scope, staff("supervisor"))
    ScriptedConversation("retail", ports(), rejected.conversation_id).act(retry).say("yes")
    signed_in().say("Cancel W1000001, I ordered it by mistake", "yes")


def set_up_the_console():
    Key.objects.issue("website")
    Site.objects.create(name="Shop", playbook="retail", origins="https://example.com", secret="wis_private")
    help_desk = Destination.objects.create(
        id="dst_desk",
        name="Help desk",
        channel="chatwoot",
        audience=Destination.Audience.HELP_DESK,
        address="https://chatwoot.example.com",
        secret="private",
    )
    ChatwootInbox.objects.create(destination=help_desk, number=1, playbook="retail", access_token="token")
    name, source = next(iter(example_cases("retail").items()))
    KeptCase.objects.create(playbook="retail", name=name, source=source, kept_by="engineer")
    switches.set_mode("book_reservation", switches.ToolMode.APPROVE_EVERYTHING, "")
    switches.set_mode("book_reservation", switches.ToolMode.PAUSED, "Fares are wrong.")

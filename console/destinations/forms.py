from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django import forms
from django.conf import settings
from django.db.models import QuerySet
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from turns.channels.delivery.addresses import MAX_ADDRESS, is_mailbox, is_url
from turns.channels.delivery.resend import needing_attention
from turns.channels.webhook.secret import new_secret
from turns.store.destinations import all_destinations
from turns.store.models import Delivery, Destination
from turns.store.models.conversation import new_id

Audience = Destination.Audience

MAX_DESTINATIONS = 20  # each adds rows to every commit


@dataclass(frozen=True)
class Kind:
    label: str | Promise
    channel: str
    audience: Audience
    reaches_customers: bool = False


KINDS = {
    "slack": Kind(_("Notices for staff, in Slack or the like"), "slack", Audience.STAFF),
    "email": Kind(_("Notices for staff, by e-mail"), "email", Audience.STAFF),
    "bridge": Kind(_("Webhook that shows replies to customers"), "webhook", Audience.PROGRAM, True),
    "observer": Kind(_("Webhook that only observes"), "webhook", Audience.PROGRAM),
}


def label_of(destination: Destination) -> str | Promise:
    own = (destination.channel, destination.audience, destination.reaches_customers)
    labels = (
        kind.label for kind in KINDS.values() if (kind.channel, kind.audience, kind.reaches_customers) == own
    )
    return next(labels, _("Late outcomes for customers, by e-mail"))


class DestinationForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=100)
    kind = forms.ChoiceField(label=_("Kind"), choices=[(name, kind.label) for name, kind in KINDS.items()])
    address = forms.CharField(
        label=_("URL or e-mail address"),
        help_text=_("A URL is treated as a secret, and is never shown again."),
        max_length=MAX_ADDRESS,
        widget=forms.TextInput({"autocomplete": "off", "spellcheck": "false"}),
    )
    language = forms.ChoiceField(label=_("Language of notices"), choices=settings.LANGUAGES)

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        if Destination.objects.exclude(audience=Audience.HELP_DESK).count() >= MAX_DESTINATIONS:
            self.add_error(
                None, _("There can be at most %(limit)d destinations.") % {"limit": MAX_DESTINATIONS}
            )
        if (
            "kind" in given
            and "address" in given
            and (error := _address_error(KINDS[given["kind"]], given["address"]))
        ):
            self.add_error("address", error)
        return given

    def save(self, origin: str, now: datetime) -> Destination:
        given, kind = self.cleaned_data, KINDS[self.cleaned_data["kind"]]
        return Destination.objects.create(
            id=new_id("dst"),
            name=given["name"],
            channel=kind.channel,
            audience=kind.audience,
            address=given["address"],
            secret=new_secret() if kind.channel == "webhook" else "",
            reaches_customers=kind.reaches_customers,
            language=given["language"],
            origin=origin,
            created_at=now,
        )

    def clear_url(self) -> None:
        """Remove a URL from the form, so that the error page does not send the secret back."""
        if "/" in self.data.get("address", ""):
            self.data = {name: self.data.get(name) for name in self.fields if name != "address"}


def _address_error(kind: Kind, address: str) -> str | None:
    if kind.channel != "email":
        if not is_url(address):
            return str(_("Enter an http:// or https:// URL, without a user or password."))
    elif not is_mailbox(address):
        return str(_("Enter one e-mail address, such as desk@example.com."))
    elif not settings.TURNS_MAIL_SERVER:
        return str(_("No mail server is set. Whoever runs Warrant must set WARRANT_SMTP_URL first."))
    if any((each.channel, each.address) == (kind.channel, address) for each in all_destinations()):
        return str(_("There is a destination with this address already."))
    return None


class DeliveryFilter(forms.Form):
    status = forms.ChoiceField(
        label=_("Status"),
        required=False,
        choices=[("", _("Any")), ("troubled", _("Needs attention")), *Delivery.Status.choices],
    )
    destination = forms.ChoiceField(
        label=_("Destination"),
        required=False,
        choices=lambda: [("", _("Any")), *((each.id, each.name) for each in all_destinations())],
    )
    conversation = forms.SlugField(label=_("Conversation"), required=False, max_length=32)
    before = forms.IntegerField(required=False, min_value=1, max_value=2**62, widget=forms.HiddenInput)

    def deliveries(self, now: datetime) -> QuerySet[Delivery]:
        if not self.is_valid():
            return Delivery.objects.none()
        given = {name: value for name, value in self.cleaned_data.items() if value}
        found = Delivery.objects.all()
        if given.get("status") == "troubled":
            found = needing_attention(now)
            del given["status"]
        if before := given.pop("before", None):
            found = found.filter(number__lt=before)
        return found.filter(**given).defer("payload_json")

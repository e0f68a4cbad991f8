from datetime import datetime
from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.conf import settings
from django.core.validators import RegexValidator
from django.db import transaction
from django.utils.translation import gettext_lazy as _

from turns.channels.delivery.addresses import MAX_ADDRESS, is_url
from turns.channels.webhook.secret import MIN_BYTES
from turns.store.models import ChatwootInbox, Destination
from turns.store.models.conversation import new_id
from turns.store.playbooks import active_id, active_names, playbook_of


class CredentialField(forms.CharField):
    """Its value is never sent back to the browser."""

    default_validators = [RegexValidator(r"^[!-~]+\Z", _("Paste it as Chatwoot shows it, without spaces."))]

    def __init__(self, **options: Any) -> None:
        widget = forms.PasswordInput({"autocomplete": "new-password"})
        super().__init__(max_length=200, widget=widget, **options)


class _CommonForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=100)
    access_token = CredentialField(label=_("The bot's access token"))
    secret = CredentialField(label=_("The bot's webhook secret"), min_length=MIN_BYTES)
    language = forms.ChoiceField(label=_("Language of private notes"), choices=settings.LANGUAGES)


class NewInboxForm(_CommonForm):
    """Its conversations depend on the address, the inbox and the playbook, so those are set only here."""

    address = forms.CharField(
        label=_("Chatwoot's address"), max_length=MAX_ADDRESS, initial="https://app.chatwoot.com"
    )
    number = forms.IntegerField(
        label=_("Inbox ID"),
        help_text=_("The number after /inboxes/ in the address of its settings in Chatwoot."),
        min_value=1,
        max_value=2**62,
    )
    playbook = forms.ChoiceField(
        label=_("Playbook"), choices=lambda: [(name, name) for name in active_names()]
    )
    field_order = ["name", "address", "number", "playbook"]

    def clean_address(self) -> str:
        address: str = self.cleaned_data["address"]
        if not is_url(address):
            raise forms.ValidationError(_("Enter an http:// or https:// URL, without a user or password."))
        parts = urlsplit(address)  # the address of any of its pages will do
        return f"{parts.scheme}://{parts.netloc.lower()}"

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        same = ChatwootInbox.objects.filter(number=given.get("number", 0)).select_related("destination")
        if any(each.destination.address == given.get("address") for each in same):
            self.add_error("number", _("This inbox has been added already."))
        return given

    @transaction.atomic
    def save(self, origin: str, now: datetime) -> ChatwootInbox:
        given = self.cleaned_data
        destination = Destination.objects.create(
            id=new_id("dst"),
            channel="chatwoot",
            audience=Destination.Audience.HELP_DESK,
            reaches_customers=True,
            origin=origin,
            created_at=now,
            **{name: given[name] for name in ("name", "address", "secret", "language")},
        )
        own = {name: given[name] for name in ("number", "playbook", "access_token")}
        return ChatwootInbox.objects.create(destination=destination, **own)


class InboxForm(_CommonForm):
    def __init__(self, data: Any, inbox: ChatwootInbox) -> None:
        self.inbox, destination = inbox, inbox.destination
        initial = {"name": destination.name, "language": destination.language}
        super().__init__(data, initial=initial | {"identity_slot": inbox.identity_slot})
        for name in ("access_token", "secret"):
            self.fields[name].required = False
            self.fields[name].help_text = _("Leave it empty to keep the current one.")
        playbook = playbook_of(active_id(inbox.playbook))
        slots = [(name, playbook.slots[name].label) for name in playbook.identity]
        self.fields["identity_slot"] = forms.ChoiceField(
            label=_("A verified contact's identifier is their"),
            help_text=_("Set this only if the inbox enforces identity validation. They then need no code."),
            choices=[("", _("Do not use it")), *slots],
            required=False,
        )

    @transaction.atomic
    def save(self, now: datetime) -> None:
        given, inbox, destination = self.cleaned_data, self.inbox, self.inbox.destination
        destination.name, destination.language = given["name"], given["language"]
        destination.save(update_fields=["name", "language"])
        if given["secret"] and given["secret"] != destination.secret:
            destination.rotate(given["secret"], now)
        inbox.identity_slot = given["identity_slot"]
        inbox.access_token = given["access_token"] or inbox.access_token
        inbox.save()

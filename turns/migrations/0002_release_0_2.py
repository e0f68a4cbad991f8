import django.db.models.deletion
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.migrations.state import StateApps


def note_open_requests(apps: StateApps, editor: BaseDatabaseSchemaEditor) -> None:
    """These searches match only the state's own keys, because quotes in customer text are escaped."""
    database = editor.connection.alias
    conversations = apps.get_model("turns", "Conversation").objects.using(database)
    with_requests = conversations.filter(state_json__contains='"requests":[{')
    for version in apps.get_model("turns", "PlaybookVersion").objects.using(database).only("id"):
        with_requests.filter(state_json__contains=f'"playbook":"{version.id}"').update(open_under=version.id)


class Migration(migrations.Migration):
    dependencies = [
        ("turns", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="ErasureKey",
            fields=[
                ("id", models.CharField(max_length=32, primary_key=True, serialize=False)),
                ("secret", models.TextField()),
            ],
            options={"default_permissions": ()},
        ),
        migrations.CreateModel(
            name="LimitKey",
            fields=[
                ("id", models.PositiveSmallIntegerField(primary_key=True, serialize=False)),
                ("secret", models.TextField()),
            ],
            options={"default_permissions": ()},
        ),
        migrations.CreateModel(
            name="ErasedWrite",
            fields=[
                ("key", models.CharField(max_length=32, primary_key=True, serialize=False)),
                ("resource", models.CharField(max_length=32)),
                ("tool", models.CharField(max_length=64)),
                ("succeeded", models.BooleanField()),
                ("moved", models.TextField()),
                ("revisions", models.PositiveSmallIntegerField()),
            ],
            options={
                "default_permissions": (),
                "indexes": [models.Index(fields=["resource"], name="erased_write_by_resource")],
            },
        ),
        migrations.CreateModel(
            name="HoldRecord",
            fields=[
                ("id", models.CharField(max_length=32, primary_key=True, serialize=False)),
                ("resource", models.CharField(max_length=32)),
                ("cause", models.CharField(max_length=16)),
                ("tool", models.CharField(max_length=64)),
                ("amount", models.TextField(blank=True)),
                ("arguments", models.CharField(blank=True, max_length=32)),
                ("description", models.TextField(blank=True)),
                ("customer", models.CharField(blank=True, max_length=32)),
                ("account", models.CharField(blank=True, max_length=32)),
                ("is_keyed", models.BooleanField(default=False)),
                ("conversation_id", models.CharField(max_length=32)),
                ("created_at", models.DateTimeField()),
                ("lifted_at", models.DateTimeField(null=True)),
            ],
            options={
                "default_permissions": (),
                "indexes": [
                    models.Index(fields=["resource"], name="hold_by_resource"),
                    models.Index(fields=["conversation_id"], name="hold_by_conversation"),
                    models.Index(
                        condition=models.Q(("lifted_at", None)),
                        fields=["cause", "created_at"],
                        name="hold_in_force",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="CodeMail",
            fields=[
                ("id", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("address", models.CharField(max_length=64)),
                ("sent_at", models.DateTimeField()),
            ],
            options={
                "default_permissions": (),
                "indexes": [
                    models.Index(fields=["address"], name="code_mail_by_address"),
                    models.Index(fields=["sent_at"], name="code_mail_by_time"),
                ],
            },
        ),
        migrations.CreateModel(
            name="IssuedCode",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("challenge", models.PositiveIntegerField()),
                ("digest", models.CharField(blank=True, max_length=64)),
                ("tries", models.PositiveIntegerField(default=0)),
                (
                    "conversation",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="turns.conversation",
                    ),
                ),
            ],
            options={
                "abstract": False,
                "default_permissions": (),
                "constraints": [
                    models.UniqueConstraint(
                        fields=("conversation", "challenge"), name="one_code_for_a_challenge"
                    )
                ],
            },
        ),
        # Django applies the default, so SQLite need not copy the table.
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterField(
                    model_name="version",
                    name="format",
                    field=models.PositiveSmallIntegerField(default=2),
                ),
            ],
        ),
        migrations.AlterField(
            model_name="delivery",
            name="answer",
            field=models.TextField(blank=True),
        ),
        migrations.AlterField(
            model_name="trouble",
            name="answer",
            field=models.TextField(),
        ),
        migrations.AlterField(
            model_name="pause",
            name="reason",
            field=models.TextField(max_length=200),
        ),
        # The renamed models keep their tables, so no table or row changes.
        migrations.AlterModelTable(
            name="caution",
            table="turns_caution",
        ),
        migrations.RenameModel(
            old_name="Caution",
            new_name="ForcedApproval",
        ),
        migrations.AlterModelTable(
            name="handing",
            table="turns_handing",
        ),
        migrations.RenameModel(
            old_name="Handing",
            new_name="DeliveryReceipt",
        ),
        migrations.AlterModelTable(
            name="trouble",
            table="turns_trouble",
        ),
        migrations.RenameModel(
            old_name="Trouble",
            new_name="DestinationHealth",
        ),
        migrations.AddField(
            model_name="message",
            name="choices_json",
            field=models.TextField(default="[]"),
        ),
        migrations.AddField(
            model_name="conversation",
            name="harmless_json",
            field=models.TextField(default="[]"),
        ),
        migrations.AlterField(
            model_name="destination",
            name="secret",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="destination",
            name="old_secret",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.AddField(
            model_name="destination",
            name="old_secret_until",
            field=models.DateTimeField(null=True),
        ),
        migrations.CreateModel(
            name="DestinationPace",
            fields=[
                ("destination", models.CharField(max_length=32, primary_key=True, serialize=False)),
                ("next_at", models.DateTimeField()),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="ChatwootInbox",
            fields=[
                (
                    "destination",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="turns.destination",
                    ),
                ),
                ("number", models.PositiveBigIntegerField()),
                ("playbook", models.CharField(max_length=64)),
                ("access_token", models.TextField()),
                ("identity_slot", models.CharField(blank=True, max_length=64)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.RenameField(
            model_name="conversation",
            old_name="in_widget",
            new_name="has_own_channel",
        ),
        migrations.AddField(
            model_name="message",
            name="attachments_json",
            field=models.TextField(default="[]"),
        ),
        migrations.AlterField(
            model_name="delivery",
            name="audience",
            field=models.CharField(
                choices=[
                    ("program", "Events"),
                    ("staff", "Notices for staff"),
                    ("customer", "Outcomes for customers"),
                    ("help_desk", "Help desk"),
                ],
                max_length=16,
            ),
        ),
        migrations.AlterField(
            model_name="destination",
            name="audience",
            field=models.CharField(
                choices=[
                    ("program", "Events"),
                    ("staff", "Notices for staff"),
                    ("customer", "Outcomes for customers"),
                    ("help_desk", "Help desk"),
                ],
                max_length=16,
            ),
        ),
        migrations.CreateModel(
            name="ChatwootConversation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("account", models.PositiveBigIntegerField()),
                ("number", models.PositiveBigIntegerField()),
                ("has_buttons", models.BooleanField()),
                ("identity", models.CharField(blank=True, max_length=32)),
                ("status", models.CharField(default="pending", max_length=16)),
                ("status_at", models.FloatField(default=0)),
                ("requested_status", models.CharField(blank=True, max_length=16)),
                ("takeover_cause", models.CharField(blank=True, max_length=16)),
                (
                    "conversation",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="turns.conversation",
                    ),
                ),
                (
                    "inbox",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="turns.chatwootinbox",
                    ),
                ),
            ],
            options={
                "abstract": False,
                "default_permissions": (),
                "constraints": [
                    models.UniqueConstraint(fields=("conversation",), name="conversation_has_one_inbox"),
                    models.UniqueConstraint(
                        fields=("inbox", "number"), name="chatwoot_conversation_is_linked_once"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="ArticleSet",
            fields=[
                ("id", models.CharField(max_length=32, primary_key=True, serialize=False)),
                ("playbook", models.CharField(max_length=64)),
                ("versions", models.TextField()),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="ArticleVersion",
            fields=[
                ("id", models.CharField(max_length=32, primary_key=True, serialize=False)),
                ("article_json", models.TextField()),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="PassageVector",
            fields=[
                ("id", models.CharField(max_length=32, primary_key=True, serialize=False)),
                ("vector", models.BinaryField()),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.AddField(
            model_name="message",
            name="sources_json",
            field=models.TextField(default="[]"),
        ),
        migrations.AlterField(
            model_name="job",
            name="conversation",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="turns.conversation",
            ),
        ),
        migrations.CreateModel(
            name="ArticleLoad",
            fields=[
                ("playbook", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("replaces", models.PositiveIntegerField()),
                ("count", models.PositiveIntegerField()),
                ("done", models.PositiveIntegerField()),
                ("by_id", models.CharField(max_length=64)),
                ("by", models.CharField(max_length=150)),
                (
                    "articles",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="turns.articleset",
                    ),
                ),
            ],
            options={"default_permissions": ()},
        ),
        migrations.CreateModel(
            name="HelpCentreVersion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("playbook", models.CharField(max_length=64)),
                ("number", models.PositiveIntegerField()),
                ("encoder", models.CharField(blank=True, max_length=200)),
                ("count", models.PositiveIntegerField()),
                ("by", models.CharField(max_length=150)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "articles",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="turns.articleset",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
                "constraints": [
                    models.UniqueConstraint(fields=("playbook", "number"), name="help_centres_are_numbered")
                ],
            },
        ),
        migrations.AddField(
            model_name="conversation",
            name="outcome",
            # For the rows that exist, until `warrant reindex` works their outcomes out.
            field=models.CharField(blank=True, default="unindexed", max_length=16),
            preserve_default=False,
        ),
        migrations.AddIndex(
            model_name="conversation",
            index=models.Index(fields=["outcome", "created_at"], name="conversation_by_outcome"),
        ),
        migrations.AlterField(
            model_name="delivery",
            name="topic",
            field=models.CharField(
                choices=[
                    ("message.created", "A reply"),
                    ("approval.requested", "An approval was requested"),
                    ("approval.ended", "An approval ended"),
                    ("outcome.recorded", "A write's outcome"),
                    ("call.ended", "An agent's call ended"),
                    ("conversation.handed_over", "Handed over to a person"),
                    ("conversation.handed_back", "Handed back to the assistant"),
                    ("approval_waits", "An approval is waiting"),
                    ("deadline_nears", "An approval is near its deadline"),
                    ("person_needed", "A customer is waiting for a person"),
                    ("outcome_unknown", "The outcome of a write is unknown"),
                    ("settling_needed", "A write with an unknown outcome needs a person"),
                    ("late_outcome", "An outcome for a customer who has left"),
                ],
                max_length=32,
            ),
        ),
        migrations.AddField(
            model_name="conversation",
            name="untold",
            field=models.CharField(blank=True, max_length=32),
        ),
        migrations.AlterField(
            model_name="auditentry",
            name="act",
            field=models.CharField(
                choices=[
                    ("sign_in", "Signed in"),
                    ("sign_out", "Signed out"),
                    ("password", "Changed their password"),
                    ("decision", "Decided an approval"),
                    ("withdraw_vote", "Took back a vote"),
                    ("edit", "Edited an approval"),
                    ("settlement", "Settled a write"),
                    ("correction", "Issued a correction"),
                    ("compensation", "Proposed a compensation"),
                    ("retraction", "Sent a correcting message"),
                    ("take_over", "Took over"),
                    ("hand_back", "Handed back"),
                    ("operator_reply", "Wrote to a customer"),
                    ("start_task", "Started a task"),
                    ("close_request", "Closed a request"),
                    ("retry_step", "Retried a step"),
                    ("dismissal", "Dismissed a notice"),
                    ("lift_hold", "Lifted a hold"),
                    ("flag", "Flagged a sentence"),
                    ("diagnosis", "Worked on a diagnosis"),
                    ("verdict", "Recorded a verdict"),
                    ("reveal", "Revealed personal values"),
                    ("erasure_request", "Asked for an erasure"),
                    ("erasure_cancel", "Cancelled an erasure"),
                    ("erasure", "Erased a conversation"),
                    ("switch", "Set a switch"),
                    ("playbook", "Activated a playbook"),
                    ("articles", "Loaded help articles"),
                    ("draft", "Saved or discarded a draft playbook"),
                    ("case", "Kept or removed a regression case"),
                    ("label", "Labelled an output"),
                    ("calibration", "Calibrated the judge"),
                    ("destination", "Changed a destination"),
                    ("resend", "Sent a delivery again"),
                    ("site", "Changed a widget's site"),
                    ("user", "Added or changed a user"),
                    ("key", "Created or revoked a key"),
                    ("export", "Exported a file"),
                    ("backup", "Made a backup"),
                    ("restore", "Restored a backup"),
                    ("refused", "Tried something that was refused"),
                ],
                max_length=24,
            ),
        ),
        migrations.AddIndex(
            model_name="conversation",
            index=models.Index(
                condition=models.Q(("untold__gt", "")), fields=["updated_at"], name="conversation_untold"
            ),
        ),
        migrations.AddField(
            model_name="conversation",
            name="open_under",
            field=models.CharField(blank=True, max_length=32),
        ),
        migrations.AddIndex(
            model_name="conversation",
            index=models.Index(
                condition=models.Q(("open_under__gt", "")), fields=["open_under"], name="conversation_open"
            ),
        ),
        migrations.AddIndex(
            model_name="attemptrecord",
            index=models.Index(
                condition=models.Q(("status", "failure")), fields=["settled_at"], name="attempt_failed"
            ),
        ),
        migrations.AddIndex(
            model_name="attemptrecord",
            index=models.Index(
                condition=models.Q(("settled_at", None)), fields=["intended_at"], name="attempt_unsettled"
            ),
        ),
        migrations.AddField(
            model_name="delivery",
            name="late_tries",
            field=models.JSONField(default=dict),
        ),
        migrations.RunPython(note_open_requests, migrations.RunPython.noop),
    ]

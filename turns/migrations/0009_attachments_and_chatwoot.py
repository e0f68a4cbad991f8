import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("turns", "0008_encrypted_secrets_and_pace"),
    ]

    operations = [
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
        migrations.RenameField("conversation", "in_widget", "has_own_channel"),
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
    ]

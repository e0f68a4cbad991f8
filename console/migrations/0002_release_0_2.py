import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import console.widget.models


class Migration(migrations.Migration):
    dependencies = [
        ("console", "0001_initial"),
        ("turns", "0002_release_0_2"),
    ]

    operations = [
        migrations.AddField(
            model_name="site",
            name="secret",
            field=models.TextField(default=console.widget.models.new_secret, editable=False),
        ),
        migrations.AddField(
            model_name="site",
            name="old_secret",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.AddField(
            model_name="site",
            name="old_secret_until",
            field=models.DateTimeField(null=True),
        ),
        migrations.CreateModel(
            name="Authenticator",
            fields=[
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("secret", models.TextField()),
                ("last_step", models.BigIntegerField()),
                ("failures", models.PositiveIntegerField(default=0)),
                ("locked_until", models.DateTimeField(null=True)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Rating",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("message_id", models.CharField(max_length=32)),
                ("is_up", models.BooleanField()),
                ("created_at", models.DateTimeField()),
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
                "indexes": [models.Index(fields=["is_up", "created_at"], name="rating_by_time")],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("conversation", "message_id"), name="one_rating_a_message"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="SignInPolicy",
            fields=[
                ("id", models.PositiveSmallIntegerField(default=1, primary_key=True, serialize=False)),
                ("requires_authenticator", models.BooleanField(default=False)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="WriteProbe",
            fields=[
                ("id", models.PositiveSmallIntegerField(primary_key=True, serialize=False)),
                ("filler", models.BinaryField()),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.AddField(
            model_name="user",
            name="must_change_password",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="user",
            name="provider_id",
            field=models.CharField(blank=True, max_length=32),
        ),
        migrations.AddField(
            model_name="user",
            name="uses_provider",
            field=models.BooleanField(default=False),
        ),
        migrations.AddConstraint(
            model_name="user",
            constraint=models.UniqueConstraint(
                condition=models.Q(("provider_id", ""), _negated=True),
                fields=("provider_id",),
                name="one_user_a_subject",
            ),
        ),
        migrations.AddField(
            model_name="key",
            name="agent",
            field=models.BooleanField(default=False),
        ),
        migrations.AddConstraint(
            model_name="key",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("agent", False), models.Q(("user", None), ("vouches", False)), _connector="OR"
                ),
                name="agents_only_propose",
            ),
        ),
        migrations.CreateModel(
            name="SentForm",
            fields=[
                ("id", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("sent_at", models.DateTimeField(db_index=True)),
                ("response", models.TextField(default="")),
            ],
            options={
                "default_permissions": (),
                "indexes": [
                    models.Index(
                        condition=models.Q(("response", ""), _negated=True),
                        fields=["sent_at"],
                        name="answered_forms",
                    )
                ],
            },
        ),
    ]

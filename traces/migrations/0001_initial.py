import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def index_terms(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    # Every search reads the whole pending list, so it is kept far below the default of 4 MB.
    if editor.connection.vendor == "postgresql":
        editor.execute(
            "CREATE INDEX entry_by_term ON traces_entry USING gin (string_to_array(terms, ' ')) "
            "WITH (gin_pending_list_limit = 256)"
        )


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("turns", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Flag",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("sentence", models.PositiveIntegerField()),
                ("created_at", models.DateTimeField()),
                ("verdict", models.CharField(blank=True, max_length=16)),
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
                    "message",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="turns.message",
                    ),
                ),
            ],
            options={
                "abstract": False,
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Answer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("by", models.CharField(max_length=150)),
                ("created_at", models.DateTimeField()),
                ("question", models.CharField(max_length=64)),
                ("yes", models.BooleanField(null=True)),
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
                    "flag",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="traces.flag"
                    ),
                ),
            ],
            options={
                "abstract": False,
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="KeptCase",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("playbook", models.CharField(max_length=64)),
                ("name", models.CharField(max_length=200)),
                ("source", models.TextField()),
                ("kept_by", models.CharField(max_length=150)),
                ("kept_at", models.DateTimeField(auto_now=True)),
            ],
            options={
                "default_permissions": (),
                "constraints": [
                    models.UniqueConstraint(fields=("playbook", "name"), name="cases_are_named_once")
                ],
            },
        ),
        migrations.CreateModel(
            name="Lookup",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("by", models.CharField(max_length=150)),
                ("created_at", models.DateTimeField()),
                ("observation_json", models.TextField()),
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
                    "flag",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="traces.flag"
                    ),
                ),
            ],
            options={
                "abstract": False,
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Note",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("by", models.CharField(max_length=150)),
                ("created_at", models.DateTimeField()),
                ("text", models.TextField(blank=True)),
                ("verdict", models.CharField(blank=True, max_length=16)),
                ("defect", models.CharField(blank=True, max_length=16)),
                ("proposed", models.CharField(blank=True, max_length=16)),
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
                    "flag",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="traces.flag"
                    ),
                ),
            ],
            options={
                "abstract": False,
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Output",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("place", models.PositiveSmallIntegerField()),
                ("playbook", models.CharField(max_length=64)),
                ("digest", models.CharField(max_length=32)),
                ("serves_goal", models.BooleanField(null=True)),
                ("labelled_by", models.CharField(blank=True, max_length=150)),
                ("labelled_at", models.DateTimeField(null=True)),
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
                    "trace",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="turns.trace",
                    ),
                ),
            ],
            options={
                "abstract": False,
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Total",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("day", models.DateField()),
                ("tag", models.TextField()),
                ("lane", models.PositiveSmallIntegerField()),
                ("turns", models.BigIntegerField()),
                ("amount", models.BigIntegerField()),
            ],
            options={
                "default_permissions": (),
                "constraints": [
                    models.UniqueConstraint(fields=("day", "tag", "lane"), name="one_total_a_lane")
                ],
            },
        ),
        migrations.CreateModel(
            name="Drill",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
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
                    models.UniqueConstraint(fields=("conversation",), name="one_drill_a_conversation")
                ],
            },
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                ("id", models.BigIntegerField(primary_key=True, serialize=False)),
                ("turn", models.CharField(max_length=32)),
                ("started_at", models.DateTimeField()),
                ("terms", models.TextField()),
                ("amounts", models.TextField()),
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
                "indexes": [models.Index(fields=["started_at", "id"], name="entry_by_time")],
                "constraints": [
                    models.UniqueConstraint(fields=("conversation", "turn"), name="one_entry_a_turn")
                ],
            },
        ),
        migrations.AddIndex(
            model_name="flag",
            index=models.Index(fields=["conversation"], name="flag_by_conversation"),
        ),
        migrations.AddConstraint(
            model_name="flag",
            constraint=models.UniqueConstraint(fields=("message", "sentence"), name="one_flag_a_sentence"),
        ),
        migrations.AddIndex(
            model_name="answer",
            index=models.Index(fields=["conversation"], name="answer_by_conversation"),
        ),
        migrations.AddConstraint(
            model_name="answer",
            constraint=models.UniqueConstraint(fields=("flag", "question"), name="one_answer_a_question"),
        ),
        migrations.AddIndex(
            model_name="lookup",
            index=models.Index(fields=["conversation"], name="lookup_by_conversation"),
        ),
        migrations.AddIndex(
            model_name="note",
            index=models.Index(fields=["conversation"], name="note_by_conversation"),
        ),
        migrations.AddIndex(
            model_name="output",
            index=models.Index(fields=["conversation"], name="output_by_conversation"),
        ),
        migrations.AddIndex(
            model_name="output",
            index=models.Index(fields=["playbook", "digest"], name="output_by_digest"),
        ),
        migrations.AddIndex(
            model_name="output",
            index=models.Index(
                condition=models.Q(("serves_goal__isnull", False)),
                fields=["playbook", "labelled_at"],
                name="output_labelled",
            ),
        ),
        migrations.AddConstraint(
            model_name="output",
            constraint=models.UniqueConstraint(fields=("trace", "place"), name="one_output_a_place"),
        ),
        migrations.RunPython(index_terms, migrations.RunPython.noop),
    ]

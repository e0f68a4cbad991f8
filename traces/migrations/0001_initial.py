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

    dependencies = [("turns", "0001_initial")]

    operations = [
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
        migrations.RunPython(index_terms, migrations.RunPython.noop),
    ]

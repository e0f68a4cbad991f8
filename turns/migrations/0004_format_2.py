from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("turns", "0003_identity_codes")]

    operations = [
        # Django applies the default, so SQLite need not copy the table.
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterField("version", "format", models.PositiveSmallIntegerField(default=2))
            ]
        ),
        migrations.AlterField("delivery", "answer", models.TextField(blank=True)),
        migrations.AlterField("trouble", "answer", models.TextField()),
        migrations.AlterField("pause", "reason", models.TextField(max_length=200)),
    ]

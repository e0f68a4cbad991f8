from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("approvals", "0001_initial"),
    ]

    operations = [
        migrations.AlterField(
            model_name="dismissal",
            name="kind",
            field=models.CharField(
                choices=[("failed", "Failed"), ("parked", "Parked"), ("untold", "Untold")], max_length=16
            ),
        ),
    ]

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("approvals", "0002_holds"),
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

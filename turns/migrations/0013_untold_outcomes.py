from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("turns", "0012_agents"),
    ]

    operations = [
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
    ]

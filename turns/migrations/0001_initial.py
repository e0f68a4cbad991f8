import django.db.models.deletion
from django.db import migrations, models

import turns.core.contracts.statuses


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Calibration",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("judge", models.CharField(max_length=32)),
                ("model", models.TextField(blank=True)),
                ("playbook", models.CharField(max_length=64)),
                ("labelled", models.PositiveIntegerField()),
                ("agreed", models.PositiveIntegerField()),
                ("bad", models.PositiveIntegerField()),
                ("caught", models.PositiveIntegerField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Caution",
            fields=[
                ("tool", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("since", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Destination",
            fields=[
                ("id", models.CharField(max_length=32, primary_key=True, serialize=False)),
                ("name", models.CharField(max_length=100)),
                ("channel", models.CharField(max_length=16)),
                (
                    "audience",
                    models.CharField(
                        choices=[
                            ("program", "Events"),
                            ("staff", "Notices for staff"),
                            ("customer", "Outcomes for customers"),
                        ],
                        max_length=16,
                    ),
                ),
                ("address", models.TextField()),
                ("secret", models.CharField(blank=True, max_length=100)),
                ("reaches_customers", models.BooleanField(default=False)),
                ("language", models.CharField(default="en", max_length=16)),
                ("origin", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(null=True)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Pause",
            fields=[
                ("tool", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("reason", models.CharField(max_length=200)),
                ("since", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Prompt",
            fields=[
                ("fingerprint", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("text", models.TextField()),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Tombstone",
            fields=[
                ("conversation", models.CharField(max_length=32, primary_key=True, serialize=False)),
                ("cause", models.CharField(max_length=16)),
                ("erased_at", models.DateTimeField()),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Trouble",
            fields=[
                ("fingerprint", models.CharField(max_length=32, primary_key=True, serialize=False)),
                ("since", models.DateTimeField()),
                ("resting_until", models.DateTimeField()),
                ("answer", models.CharField(max_length=100)),
                ("disabled", models.BooleanField(default=False)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="AuditEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField()),
                ("actor", models.CharField(max_length=150)),
                ("actor_id", models.CharField(blank=True, max_length=32)),
                (
                    "act",
                    models.CharField(
                        choices=[
                            ("sign_in", "Signed in"),
                            ("sign_out", "Signed out"),
                            ("password", "Changed their password"),
                            ("decision", "Decided an approval"),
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
                            ("verdict", "Recorded a verdict"),
                            ("reveal", "Revealed personal values"),
                            ("erasure_request", "Asked for an erasure"),
                            ("erasure", "Erased a conversation"),
                            ("switch", "Set a switch"),
                            ("playbook", "Activated a playbook"),
                            ("draft", "Saved a draft playbook"),
                            ("case", "Made a regression case"),
                            ("label", "Labelled an output"),
                            ("calibration", "Calibrated the judge"),
                            ("destination", "Changed a destination"),
                            ("resend", "Sent a delivery again"),
                            ("site", "Changed a widget's site"),
                            ("user", "Added or changed a user"),
                            ("key", "Created or revoked a key"),
                            ("export", "Exported the audit log"),
                        ],
                        max_length=24,
                    ),
                ),
                ("subject", models.CharField(blank=True, max_length=150)),
                ("conversation", models.CharField(blank=True, max_length=32)),
                ("detail", models.TextField(blank=True)),
            ],
            options={
                "default_permissions": (),
                "indexes": [
                    models.Index(fields=["actor", "id"], name="audit_by_actor"),
                    models.Index(fields=["act", "id"], name="audit_by_act"),
                    models.Index(fields=["subject", "id"], name="audit_by_subject"),
                    models.Index(fields=["conversation", "id"], name="audit_by_conversation"),
                ],
            },
        ),
        migrations.CreateModel(
            name="Conversation",
            fields=[
                ("id", models.CharField(max_length=32, primary_key=True, serialize=False)),
                ("playbook", models.CharField(max_length=64)),
                ("created_at", models.DateTimeField()),
                ("updated_at", models.DateTimeField()),
                ("version", models.PositiveIntegerField(default=0)),
                ("state_json", models.TextField()),
                ("control", models.CharField(default="assistant", max_length=16)),
                ("halted", models.BooleanField(default=False)),
                ("last_role", models.CharField(blank=True, max_length=16)),
                ("customer", models.CharField(blank=True, max_length=32)),
                ("account", models.CharField(blank=True, max_length=32)),
                ("in_widget", models.BooleanField(default=False)),
                ("accepted", models.PositiveIntegerField(default=0)),
                ("worked", models.PositiveIntegerField(default=0)),
                ("handed", models.PositiveIntegerField(default=0)),
                ("message_count", models.PositiveIntegerField(default=0)),
                ("links", models.PositiveIntegerField(default=0)),
                ("seal", models.CharField(blank=True, max_length=32)),
                ("personal_json", models.TextField(default="[]")),
            ],
            options={
                "default_permissions": (),
                "indexes": [
                    models.Index(fields=["customer"], name="conversation_by_customer"),
                    models.Index(fields=["account"], name="conversation_by_account"),
                    models.Index(fields=["-updated_at", "id"], name="conversation_by_activity"),
                    models.Index(fields=["playbook", "-updated_at"], name="conversation_by_playbook"),
                    models.Index(
                        condition=models.Q(("control", "person")),
                        fields=["updated_at"],
                        name="conversation_with_person",
                    ),
                    models.Index(
                        condition=models.Q(
                            ("control", "person"), ("last_role__in", ("customer", "assistant"))
                        ),
                        fields=["updated_at"],
                        name="conversation_unanswered",
                    ),
                    models.Index(
                        condition=models.Q(("control", "person"), ("halted", True)),
                        fields=["updated_at"],
                        name="conversation_halted",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="PlaybookVersion",
            fields=[
                ("id", models.CharField(max_length=32, primary_key=True, serialize=False)),
                ("name", models.CharField(max_length=64)),
                ("number", models.PositiveIntegerField()),
                ("source", models.TextField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "default_permissions": (),
                "constraints": [
                    models.UniqueConstraint(fields=("name", "number"), name="playbooks_are_numbered")
                ],
            },
        ),
        migrations.CreateModel(
            name="ActivePlaybook",
            fields=[
                ("name", models.CharField(max_length=64, primary_key=True, serialize=False)),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="turns.playbookversion",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Activation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("by", models.CharField(max_length=150)),
                ("at", models.DateTimeField(auto_now_add=True)),
                (
                    "replaced",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="turns.playbookversion",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="turns.playbookversion",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="RememberedRequest",
            fields=[
                ("key", models.CharField(max_length=32, primary_key=True, serialize=False)),
                ("fingerprint", models.CharField(blank=True, max_length=32)),
                ("conversation_id", models.CharField(max_length=32)),
                ("input", models.PositiveIntegerField(null=True)),
                ("created_at", models.DateTimeField()),
            ],
            options={
                "default_permissions": (),
                "indexes": [models.Index(fields=["conversation_id"], name="remembered_by_conversation")],
            },
        ),
        migrations.CreateModel(
            name="ClosedRequest",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("link", models.PositiveIntegerField()),
                ("seal", models.CharField(max_length=32)),
                ("scope", models.CharField(max_length=16)),
                ("version", models.PositiveIntegerField()),
                ("request_json", models.BinaryField()),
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
                    models.UniqueConstraint(fields=("conversation", "scope"), name="requests_close_once")
                ],
            },
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                ("number", models.BigAutoField(primary_key=True, serialize=False)),
                ("id", models.CharField(max_length=32, unique=True)),
                ("destination", models.CharField(max_length=32)),
                (
                    "audience",
                    models.CharField(
                        choices=[
                            ("program", "Events"),
                            ("staff", "Notices for staff"),
                            ("customer", "Outcomes for customers"),
                        ],
                        max_length=16,
                    ),
                ),
                ("reaches_customer", models.BooleanField(default=False)),
                ("lane", models.CharField(max_length=64)),
                (
                    "topic",
                    models.CharField(
                        choices=[
                            ("message.created", "A reply"),
                            ("approval.requested", "An approval was requested"),
                            ("approval.ended", "An approval ended"),
                            ("outcome.recorded", "A write's outcome"),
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
                ("subject", models.CharField(max_length=32)),
                ("payload_json", models.TextField(default="{}")),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("sending", "Sending"),
                            ("delivered", "Delivered"),
                            ("failed", "Failed"),
                            ("unknown", "Unknown"),
                            ("skipped", "Not needed"),
                        ],
                        default="waiting",
                        max_length=16,
                    ),
                ),
                ("in_doubt", models.BooleanField(default=False)),
                ("dismissed", models.BooleanField(default=False)),
                ("tries", models.PositiveIntegerField(default=0)),
                ("answer", models.CharField(blank=True, max_length=100)),
                ("log", models.JSONField(default=list)),
                ("created_at", models.DateTimeField()),
                ("due_at", models.DateTimeField()),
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
                "indexes": [
                    models.Index(fields=["conversation", "lane"], name="delivery_by_lane"),
                    models.Index(fields=["status", "dismissed", "due_at"], name="delivery_by_status"),
                ],
            },
        ),
        migrations.CreateModel(
            name="EvidenceRecord",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("link", models.PositiveIntegerField()),
                ("seal", models.CharField(max_length=32)),
                ("ref", models.CharField(max_length=24)),
                ("version", models.PositiveIntegerField()),
                ("evidence_json", models.BinaryField()),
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
                    models.UniqueConstraint(fields=("conversation", "ref"), name="evidence_is_named_once")
                ],
            },
        ),
        migrations.CreateModel(
            name="Handing",
            fields=[
                ("message", models.CharField(max_length=32, primary_key=True, serialize=False)),
                ("delivery", models.CharField(blank=True, max_length=32)),
                ("at", models.DateTimeField()),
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
                "indexes": [models.Index(fields=["conversation"], name="handing_by_conversation")],
            },
        ),
        migrations.CreateModel(
            name="Input",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("link", models.PositiveIntegerField()),
                ("seal", models.CharField(max_length=32)),
                ("number", models.PositiveIntegerField()),
                ("turn", models.CharField(max_length=32)),
                ("kind", models.CharField(max_length=16)),
                ("payload_json", models.TextField()),
                ("accepted_at", models.DateTimeField()),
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
                "indexes": [models.Index(fields=["turn"], name="input_by_turn")],
                "constraints": [
                    models.UniqueConstraint(fields=("conversation", "number"), name="inputs_are_numbered")
                ],
            },
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                ("key", models.CharField(max_length=96, primary_key=True, serialize=False)),
                ("kind", models.CharField(max_length=16)),
                ("subject", models.CharField(max_length=64)),
                ("due_at", models.DateTimeField()),
                ("woken_at", models.DateTimeField(null=True)),
                ("lease", models.CharField(blank=True, max_length=32)),
                ("leased_until", models.DateTimeField(null=True)),
                ("tries", models.PositiveIntegerField(default=0)),
                ("error", models.CharField(blank=True, max_length=200)),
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
                "indexes": [
                    models.Index(fields=["conversation"], name="job_by_conversation"),
                    models.Index(fields=["due_at"], name="job_by_time"),
                ],
            },
        ),
        migrations.CreateModel(
            name="Message",
            fields=[
                ("link", models.PositiveIntegerField()),
                ("seal", models.CharField(max_length=32)),
                ("id", models.CharField(max_length=32, primary_key=True, serialize=False)),
                ("number", models.PositiveIntegerField()),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("customer", "Customer"),
                            ("assistant", "Assistant"),
                            ("operator", "Operator"),
                        ],
                        max_length=16,
                    ),
                ),
                ("author", models.CharField(blank=True, max_length=150)),
                ("text", models.TextField()),
                ("turn", models.CharField(max_length=32)),
                ("input", models.PositiveIntegerField()),
                ("sentences_json", models.TextField(default="[]")),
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
                "indexes": [models.Index(fields=["turn"], name="message_by_turn")],
                "constraints": [
                    models.UniqueConstraint(fields=("conversation", "number"), name="messages_are_numbered")
                ],
            },
        ),
        migrations.CreateModel(
            name="AttemptRecord",
            fields=[
                ("key", models.CharField(max_length=32, primary_key=True, serialize=False)),
                ("scope", models.CharField(max_length=16)),
                ("turn", models.CharField(max_length=32)),
                ("tool", models.CharField(max_length=64)),
                ("write_json", models.TextField()),
                ("resource", models.CharField(max_length=32)),
                ("holds_resource", models.BooleanField(default=False)),
                (
                    "status",
                    models.CharField(
                        default=turns.core.contracts.statuses.AttemptStatus["PENDING"], max_length=16
                    ),
                ),
                ("held_up", models.BooleanField(default=False)),
                ("tries", models.PositiveIntegerField(default=0)),
                ("needs_person", models.BooleanField(default=False)),
                ("settled_by_person", models.BooleanField(default=False)),
                ("contradicted", models.BooleanField(default=False)),
                ("intended_at", models.DateTimeField()),
                ("started_at", models.DateTimeField(null=True)),
                ("settled_at", models.DateTimeField(null=True)),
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
                    "playbook",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="turns.playbookversion",
                    ),
                ),
            ],
            options={
                "abstract": False,
                "default_permissions": (),
                "indexes": [
                    models.Index(fields=["conversation", "turn"], name="attempt_by_turn"),
                    models.Index(fields=["resource"], name="attempt_by_resource"),
                    models.Index(fields=["status", "intended_at"], name="attempt_by_status"),
                    models.Index(
                        condition=models.Q(("contradicted", True)),
                        fields=["intended_at"],
                        name="attempt_contradicted",
                    ),
                ],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("holds_resource", True)),
                        fields=("resource",),
                        name="one_write_holds_a_resource",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="ApprovalRecord",
            fields=[
                ("id", models.CharField(max_length=32, primary_key=True, serialize=False)),
                ("scope", models.CharField(max_length=16)),
                ("turn", models.CharField(max_length=32)),
                ("version", models.PositiveIntegerField()),
                ("tool", models.CharField(max_length=64)),
                (
                    "status",
                    models.CharField(
                        default=turns.core.contracts.statuses.ApprovalStatus["PENDING"], max_length=16
                    ),
                ),
                ("reason", models.CharField(blank=True, max_length=64)),
                ("approval_json", models.TextField()),
                ("created_at", models.DateTimeField()),
                ("expires_at", models.DateTimeField()),
                ("ended_at", models.DateTimeField(null=True)),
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
                    "playbook",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="turns.playbookversion",
                    ),
                ),
            ],
            options={
                "abstract": False,
                "default_permissions": (),
                "indexes": [
                    models.Index(fields=["conversation", "created_at"], name="approval_by_conversation"),
                    models.Index(fields=["status", "expires_at"], name="approval_by_deadline"),
                    models.Index(fields=["ended_at"], name="approval_by_end"),
                ],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("status", "pending")),
                        fields=("conversation", "scope"),
                        name="one_pending_approval",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Trace",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("link", models.PositiveIntegerField()),
                ("seal", models.CharField(max_length=32)),
                ("turn", models.CharField(max_length=32)),
                ("input", models.PositiveIntegerField(null=True)),
                ("result", models.CharField(max_length=16)),
                ("reason", models.CharField(blank=True, max_length=64)),
                ("base_version", models.PositiveIntegerField()),
                ("version", models.PositiveIntegerField(null=True)),
                ("stages_json", models.BinaryField()),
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
                "indexes": [
                    models.Index(fields=["conversation", "input"], name="trace_by_input"),
                    models.Index(fields=["turn"], name="trace_by_turn"),
                    models.Index(
                        condition=models.Q(("result", "parked")), fields=["created_at"], name="trace_parked"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Version",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("link", models.PositiveIntegerField()),
                ("seal", models.CharField(max_length=32)),
                ("number", models.PositiveIntegerField()),
                ("turn", models.CharField(blank=True, max_length=32)),
                ("input", models.PositiveIntegerField(null=True)),
                ("format", models.PositiveSmallIntegerField(default=1)),
                ("events_json", models.TextField()),
                ("state_json", models.BinaryField()),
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
                "constraints": [
                    models.UniqueConstraint(fields=("conversation", "number"), name="versions_are_numbered")
                ],
            },
        ),
    ]

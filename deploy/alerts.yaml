# Alert rules for Prometheus. docs/guides/monitoring.md has the scrape job, which must be named warrant.
# Every Warrant process reports the same figures, so these take the maximum and never the sum.
groups:
  - name: warrant
    rules:
      - alert: WarrantDown
        expr: max by (job) (up{job="warrant"}) == 0 or absent(up{job="warrant"})
        for: 3m
        labels: {severity: critical}
        annotations: {summary: Warrant does not answer. Check /readyz and the scrape key.}
      - alert: WarrantInputsWaiting
        expr: max by (job) (warrant_oldest_input_age_seconds) > 120
        for: 2m
        labels: {severity: critical}
        annotations: {summary: Customers' messages are not being processed. Check the workers.}
      - alert: WarrantJobsWaiting
        expr: max by (job) (warrant_oldest_job_age_seconds) > 300
        for: 2m
        labels: {severity: warning}
        annotations: {summary: Writes or deliveries are overdue. Check the workers.}
      - alert: WarrantWriteUnknown
        expr: max by (job) (warrant_oldest_unknown_write_age_seconds) > 900
        labels: {severity: critical}
        annotations: {summary: A write's outcome is still unknown. Settle it under Needs attention.}
      - alert: WarrantWriteContradicted
        expr: max by (job) (increase(warrant_writes_total{outcome="contradicted"}[1h])) > 0
        labels: {severity: critical}
        annotations: {summary: A back end contradicted a settlement by staff. See Needs attention.}
      - alert: WarrantWritesFailing
        expr: max by (job) (increase(warrant_writes_total{outcome="failure"}[15m])) > 4
        labels: {severity: warning}
        annotations: {summary: Writes are failing. Check the back end.}
      - alert: WarrantApprovalWaiting
        expr: max by (job) (warrant_oldest_approval_age_seconds) > 4 * 3600
        labels: {severity: warning}
        annotations: {summary: An approval has waited over four hours.}
      - alert: WarrantTurnsGivenUp
        expr: max by (job) (increase(warrant_turn_outcomes_total{outcome=~"parked|withheld"}[15m])) > 0
        labels: {severity: warning}
        annotations: {summary: A turn kept crashing or its reply was withheld. See Needs attention.}
      - alert: WarrantManyVetoes
        expr: |
          max by (job) (increase(warrant_turn_outcomes_total{outcome="vetoed"}[30m]))
            > 0.1 * max by (job) (increase(warrant_turns_total[30m])) + 3
        labels: {severity: warning}
        annotations: {summary: Drafts are vetoed in over a tenth of turns. Check the model and the playbook.}
      - alert: WarrantModelFailing
        expr: |
          max by (job, model) (increase(warrant_model_errors_total[10m]))
            > 0.5 * max by (job, model) (increase(warrant_model_calls_total[10m]))
        for: 5m
        labels: {severity: warning}
        annotations: {summary: Most model calls fail. Warrant is using its own reader and templates.}
      - alert: WarrantPaused
        expr: max by (job) (warrant_pauses) > 0
        for: 1h
        labels: {severity: warning}
        annotations: {summary: Something has been paused for an hour. See Switches.}

# For `promtool test rules`, which .ci/alerts runs.
rule_files: [../../../deploy/alerts.yaml]
evaluation_interval: 1m
tests:
  - name: a healthy deployment with one of two servers down raises nothing
    interval: 1m
    input_series:
      - {series: 'up{job="warrant",instance="a"}', values: 1x70}
      - {series: 'up{job="warrant",instance="b"}', values: 0x70}
      - {series: 'warrant_oldest_input_age_seconds{job="warrant"}', values: 2x70}
      - {series: 'warrant_oldest_job_age_seconds{job="warrant"}', values: 3x70}
      - {series: 'warrant_oldest_unknown_write_age_seconds{job="warrant"}', values: 60x70}
      - {series: 'warrant_oldest_approval_age_seconds{job="warrant"}', values: 3600x70}
      - {series: 'warrant_writes_total{job="warrant",outcome="contradicted"}', values: 1x70}
      - {series: 'warrant_writes_total{job="warrant",outcome="failure"}', values: 9x60 10x10}
      - {series: 'warrant_turns_total{job="warrant"}', values: 0+100x70}
      - {series: 'warrant_turn_outcomes_total{job="warrant",outcome="vetoed"}', values: 0+2x70}
      - {series: 'warrant_turn_outcomes_total{job="warrant",outcome="parked"}', values: 4x70}
      - {series: 'warrant_model_calls_total{job="warrant",model="m"}', values: 0+100x70}
      - {series: 'warrant_model_errors_total{job="warrant",model="m"}', values: 0+5x70}
      - {series: 'warrant_pauses{job="warrant"}', values: 0x40 1x30}
    promql_expr_test:
      - {expr: 'ALERTS{alertstate="firing"}', eval_time: 70m, exp_samples: []}
  - name: each fault raises its alert
    interval: 1m
    input_series:
      - {series: 'up{job="warrant"}', values: 0x70}
      - {series: 'warrant_oldest_input_age_seconds{job="warrant"}', values: 0+60x70}
      - {series: 'warrant_oldest_job_age_seconds{job="warrant"}', values: 0+60x70}
      - {series: 'warrant_oldest_unknown_write_age_seconds{job="warrant"}', values: 0+60x70}
      - {series: 'warrant_oldest_approval_age_seconds{job="warrant"}', values: 14000+60x70}
      - {series: 'warrant_writes_total{job="warrant",outcome="contradicted"}', values: 0x60 1x10}
      - {series: 'warrant_writes_total{job="warrant",outcome="failure"}', values: 0+1x70}
      - {series: 'warrant_turns_total{job="warrant"}', values: 0+100x70}
      - {series: 'warrant_turn_outcomes_total{job="warrant",outcome="vetoed"}', values: 0+20x70}
      - {series: 'warrant_turn_outcomes_total{job="warrant",outcome="parked"}', values: 0x60 1x10}
      - {series: 'warrant_model_calls_total{job="warrant",model="m"}', values: 0+100x70}
      - {series: 'warrant_model_errors_total{job="warrant",model="m"}', values: 0+80x70}
      - {series: 'warrant_pauses{job="warrant"}', values: 1x70}
    promql_expr_test:
      - expr: count(count by (alertname) (ALERTS{alertstate="firing"}))
        eval_time: 70m
        exp_samples: [{labels: "{}", value: 11}]

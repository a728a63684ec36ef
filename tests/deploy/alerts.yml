# Each alert is quiet at 8 minutes, and fires at 25.
rule_files: [../../examples/deploy/alerts.yml]
tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="sekali"}', values: 1x9 0x20}
    promql_expr_test:
      - {eval_time: 8m, expr: 'ALERTS{alertname="SekaliDown"}', exp_samples: []}
      - {eval_time: 25m, expr: 'count(ALERTS{alertname="SekaliDown", alertstate="firing"})', exp_samples: [{labels: '{}', value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'sekali_anomalies_total{kind="audit_failed"}', values: _x20 1x20}
    promql_expr_test:
      - {eval_time: 8m, expr: 'ALERTS{alertname="SekaliBooksInDoubt"}', exp_samples: []}
      - {eval_time: 25m, expr: 'count(ALERTS{alertname="SekaliBooksInDoubt", alertstate="firing"})', exp_samples: [{labels: '{}', value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'sekali_anomalies_total{kind="stock_drop"}', values: _x15 1x40}
    promql_expr_test:
      - {eval_time: 8m, expr: 'ALERTS{alertname="SekaliAnomaly"}', exp_samples: []}
      - {eval_time: 25m, expr: 'count(ALERTS{alertname="SekaliAnomaly", alertstate="firing"})', exp_samples: [{labels: '{}', value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'sekali_commit_failures_total{cause="unavailable"}', values: _x23 1x9}
      - {series: 'sekali_commit_failures_total{cause="conflict"}', values: 0+5x30}
    promql_expr_test:
      - {eval_time: 8m, expr: 'ALERTS{alertname="SekaliCannotWrite"}', exp_samples: []}
      - {eval_time: 25m, expr: 'count(ALERTS{alertname="SekaliCannotWrite", alertstate="firing"})', exp_samples: [{labels: '{}', value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'sekali_requests_total{status="2xx"}', values: 0+100x30}
      - {series: 'sekali_requests_total{status="5xx"}', values: 0x9 0+5x20}
    promql_expr_test:
      - {eval_time: 8m, expr: 'ALERTS{alertname="SekaliServerErrors"}', exp_samples: []}
      - {eval_time: 25m, expr: 'count(ALERTS{alertname="SekaliServerErrors", alertstate="firing"})', exp_samples: [{labels: '{}', value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'sekali_commit_seconds_bucket{le="0.128"}', values: 0+10x9 90x20}
      - {series: 'sekali_commit_seconds_bucket{le="0.512"}', values: 0+10x30}
      - {series: 'sekali_commit_seconds_bucket{le="+Inf"}', values: 0+10x30}
    promql_expr_test:
      - {eval_time: 8m, expr: 'ALERTS{alertname="SekaliSlowCommits"}', exp_samples: []}
      - {eval_time: 25m, expr: 'count(ALERTS{alertname="SekaliSlowCommits", alertstate="firing"})', exp_samples: [{labels: '{}', value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'sekali_queue_depth', values: 3x9 3000x20}
    promql_expr_test:
      - {eval_time: 8m, expr: 'ALERTS{alertname="SekaliQueueFilling"}', exp_samples: []}
      - {eval_time: 25m, expr: 'count(ALERTS{alertname="SekaliQueueFilling", alertstate="firing"})', exp_samples: [{labels: '{}', value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'sekali_redis_up', values: -1x9 0x20}
    promql_expr_test:
      - {eval_time: 8m, expr: 'ALERTS{alertname="SekaliRedisDown"}', exp_samples: []}
      - {eval_time: 25m, expr: 'count(ALERTS{alertname="SekaliRedisDown", alertstate="firing"})', exp_samples: [{labels: '{}', value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'sekali_jobs{status="parked"}', values: 4x9 5x20}
    promql_expr_test:
      - {eval_time: 8m, expr: 'ALERTS{alertname="SekaliJobsParked"}', exp_samples: []}
      - {eval_time: 25m, expr: 'count(ALERTS{alertname="SekaliJobsParked", alertstate="firing"})', exp_samples: [{labels: '{}', value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'sekali_webhook_lag_seconds', values: 2x9 900x20}
    promql_expr_test:
      - {eval_time: 8m, expr: 'ALERTS{alertname="SekaliWebhooksLagging"}', exp_samples: []}
      - {eval_time: 25m, expr: 'count(ALERTS{alertname="SekaliWebhooksLagging", alertstate="firing"})', exp_samples: [{labels: '{}', value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'sekali_wal_bytes', values: 80000000x9 2000000000x20}
    promql_expr_test:
      - {eval_time: 8m, expr: 'ALERTS{alertname="SekaliWalGrowing"}', exp_samples: []}
      - {eval_time: 25m, expr: 'count(ALERTS{alertname="SekaliWalGrowing", alertstate="firing"})', exp_samples: [{labels: '{}', value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'sekali_unapplied_notifications', values: 0x8 1x20}
    promql_expr_test:
      - {eval_time: 8m, expr: 'ALERTS{alertname="SekaliNotificationsWaiting"}', exp_samples: []}
      - {eval_time: 25m, expr: 'count(ALERTS{alertname="SekaliNotificationsWaiting", alertstate="firing"})', exp_samples: [{labels: '{}', value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'sekali_backup_age_seconds{instance="with"}', values: 89400+60x30}
      - {series: 'sekali_backup_interval_seconds{instance="with"}', values: 86400x30}
      - {series: 'sekali_backup_age_seconds{instance="without"}', values: 99999x30}
      - {series: 'sekali_backup_interval_seconds{instance="without"}', values: 0x30}
    promql_expr_test:
      - {eval_time: 8m, expr: 'ALERTS{alertname="SekaliBackupOverdue"}', exp_samples: []}
      - {eval_time: 25m, expr: 'count(ALERTS{alertname="SekaliBackupOverdue", alertstate="firing"})', exp_samples: [{labels: '{}', value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'sekali_clock_behind_seconds', values: 0x9 25200x20}
    promql_expr_test:
      - {eval_time: 8m, expr: 'ALERTS{alertname="SekaliClockBehind"}', exp_samples: []}
      - {eval_time: 25m, expr: 'count(ALERTS{alertname="SekaliClockBehind", alertstate="firing"})', exp_samples: [{labels: '{}', value: 1}]}

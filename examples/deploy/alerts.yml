# Prometheus alert rules. They expect the scrape job to be named "sekali".
groups:
  - name: sekali
    rules:
      - alert: SekaliDown
        expr: up{job="sekali"} == 0 or absent(up{job="sekali"})
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: sekali does not answer, or refuses the scrape's key.

      # A labelled counter first appears at 1, which increase() alone would miss.
      - alert: SekaliBooksInDoubt
        expr: >
          increase(sekali_anomalies_total{kind=~"audit_failed|constraint"}[15m]) > 0
          or (sekali_anomalies_total{kind=~"audit_failed|constraint"} unless sekali_anomalies_total offset 15m)
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.kind }}: run sekali audit, and keep your backups."

      - alert: SekaliAnomaly
        expr: >
          increase(sekali_anomalies_total{kind!~"audit_failed|constraint"}[15m]) > 0
          or (sekali_anomalies_total{kind!~"audit_failed|constraint"} unless sekali_anomalies_total offset 15m)
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.kind }}: see Anomalies in the console."

      - alert: SekaliCannotWrite
        expr: >
          increase(sekali_commit_failures_total{cause=~"unavailable|fatal"}[5m]) > 0
          or (sekali_commit_failures_total{cause=~"unavailable|fatal"} unless sekali_commit_failures_total offset 5m)
        labels: {severity: critical}
        annotations:
          summary: Commits are failing. Check the disk or the database server.

      - alert: SekaliServerErrors
        expr: >
          sum without (status) (rate(sekali_requests_total{status="5xx"}[5m]))
          / sum without (status) (rate(sekali_requests_total[5m])) > 0.01
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: More than 1% of requests get a 5xx.

      - alert: SekaliSlowCommits
        expr: histogram_quantile(0.99, rate(sekali_commit_seconds_bucket[5m])) > 0.25
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: One commit in a hundred takes over 250 ms.

      - alert: SekaliQueueFilling
        expr: sekali_queue_depth > 2048
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: The writer's queue is over half full. When it is full, writes get 503.

      - alert: SekaliRedisDown
        expr: sekali_redis_up == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: Redis does not answer. Locks are local, and money is still safe.

      - alert: SekaliJobsParked
        expr: delta(sekali_jobs{status="parked"}[1h]) > 0
        labels: {severity: warning}
        annotations:
          summary: A queued purchase could not be run, and will not be tried again.

      - alert: SekaliNotificationsWaiting
        expr: sekali_unapplied_notifications > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: A gateway's notification is not applied. A customer may have paid for nothing.

      - alert: SekaliWebhooksLagging
        expr: sekali_webhook_lag_seconds > 600
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: An endpoint has waited over ten minutes for an event.

      - alert: SekaliWalGrowing
        expr: sekali_wal_bytes > 1e9
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The write-ahead log is over 1 GB. A long reader is holding up checkpoints.

      # The interval is 0 without --backup-dir. The extra hour leaves time to make a backup.
      - alert: SekaliBackupOverdue
        expr: sekali_backup_age_seconds > (sekali_backup_interval_seconds > 0) + 3600
        labels: {severity: critical}
        annotations:
          summary: The newest backup is over an hour older than it should be.

      - alert: SekaliClockBehind
        expr: sekali_clock_behind_seconds > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The clock is behind the ledger. Set it or, if it is right, run sekali clock accept.

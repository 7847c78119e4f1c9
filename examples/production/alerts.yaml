# Prometheus rules for the file that the setting "metrics" names.
groups:
  - name: kindred
    rules:
      - alert: KindredNotPublished
        expr: time() - kindred_last_publish_timestamp_seconds > 26 * 3600
        annotations:
          summary: "{{ $labels.graph }} has not been published for over a day"
      - alert: KindredRunNotPublished
        expr: kindred_last_run_success == 0
        annotations:
          summary: "The last run of {{ $labels.graph }} was not published; see kindred runs"
      - alert: KindredMetricsMissing
        expr: absent(kindred_last_run_timestamp_seconds{graph="follows_country"})
        for: 1h
        annotations:
          summary: No metrics from the nightly job

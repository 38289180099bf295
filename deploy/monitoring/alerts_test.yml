# Run with: promtool test rules alerts_test.yml
# Each alert has a case that fires, and a near one that does not.
rule_files: [alerts.yml]
tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="stockade",instance="a"}', values: 0x30}
      - {series: 'up{job="stockade-outlet",instance="b"}', values: 0x30}
      - {series: 'up{job="node",instance="c"}', values: 0x30}
    alert_rule_test:
      - alertname: StockadeDown
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: critical, job: stockade, instance: a}
            exp_annotations:
              summary: Prometheus cannot scrape an instance.
          - exp_labels: {severity: critical, job: stockade-outlet, instance: b}
            exp_annotations:
              summary: Prometheus cannot scrape an instance.
  - interval: 1m
    input_series:
      - {series: 'up{job="stockade",instance="a"}', values: 1x28 0 0}
    alert_rule_test:
      - {alertname: StockadeDown, eval_time: 30m, exp_alerts: []}

  - interval: 1m
    input_series:
      - {series: 'stockade_database_up{job="stockade",instance="a"}', values: 0x30}
    alert_rule_test:
      - alertname: StockadeDatabaseDown
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: critical, job: stockade, instance: a}
            exp_annotations:
              summary: An instance cannot read its database.
  - interval: 1m
    input_series:
      - {series: 'stockade_database_up{job="stockade",instance="a"}', values: 1x30}
    alert_rule_test:
      - {alertname: StockadeDatabaseDown, eval_time: 30m, exp_alerts: []}

  - interval: 1m
    input_series:
      - {series: 'stockade_orders_total{job="stockade",instance="a",code="ok"}', values: 0+90x30}
      - {series: 'stockade_orders_total{job="stockade",instance="a",code="busy"}', values: 0+10x30}
    alert_rule_test:
      - alertname: StockadeOrdersFailing
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: critical, job: stockade}
            exp_annotations:
              summary: Over 1% of orders are answered 5xx.
  - interval: 1m
    input_series:
      - {series: 'stockade_orders_total{job="stockade",instance="a",code="ok"}', values: 0+10x30}
      - {series: 'stockade_orders_total{job="stockade",instance="a",code="out_of_stock"}', values: 0+900x30}
      - {series: 'stockade_orders_total{job="stockade",instance="a",code="busy"}', values: 0x30}
    alert_rule_test:
      - {alertname: StockadeOrdersFailing, eval_time: 30m, exp_alerts: []}

  - interval: 1m
    input_series:
      - {series: 'stockade_http_request_duration_seconds_bucket{job="stockade",instance="a",operation="placeOrder",le="1"}', values: 0+90x30}
      - {series: 'stockade_http_request_duration_seconds_bucket{job="stockade",instance="a",operation="placeOrder",le="5"}', values: 0+100x30}
      - {series: 'stockade_http_request_duration_seconds_bucket{job="stockade",instance="a",operation="placeOrder",le="+Inf"}', values: 0+100x30}
    alert_rule_test:
      - alertname: StockadeOrdersSlow
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, job: stockade}
            exp_annotations:
              summary: Over 1% of orders take more than a second.
  - interval: 1m
    input_series:
      - {series: 'stockade_http_request_duration_seconds_bucket{job="stockade",instance="a",operation="placeOrder",le="1"}', values: 0+100x30}
      - {series: 'stockade_http_request_duration_seconds_bucket{job="stockade",instance="a",operation="placeOrder",le="5"}', values: 0+100x30}
      - {series: 'stockade_http_request_duration_seconds_bucket{job="stockade",instance="a",operation="placeOrder",le="+Inf"}', values: 0+100x30}
      - {series: 'stockade_http_request_duration_seconds_bucket{job="stockade",instance="a",operation="listEvents",le="1"}', values: 0x30}
      - {series: 'stockade_http_request_duration_seconds_bucket{job="stockade",instance="a",operation="listEvents",le="5"}', values: 0+100x30}
      - {series: 'stockade_http_request_duration_seconds_bucket{job="stockade",instance="a",operation="listEvents",le="+Inf"}', values: 0+100x30}
    alert_rule_test:
      - {alertname: StockadeOrdersSlow, eval_time: 30m, exp_alerts: []}

  - interval: 1m
    input_series:
      - {series: 'stockade_deadlocks_total{job="stockade",instance="a"}', values: 0x19 1x10}
    alert_rule_test:
      - alertname: StockadeDeadlocks
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, job: stockade, instance: a}
            exp_annotations:
              summary: A deadlock ended a transaction. Look for another program that writes to the tables.
  - interval: 1m
    input_series:
      - {series: 'stockade_deadlocks_total{job="stockade",instance="a"}', values: 1x30}
    alert_rule_test:
      - {alertname: StockadeDeadlocks, eval_time: 30m, exp_alerts: []}

  - interval: 1m
    input_series:
      - {series: 'stockade_lock_timeouts_total{job="stockade",instance="a"}', values: 0+60x30}
    alert_rule_test:
      - alertname: StockadeLockTimeouts
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, job: stockade, instance: a}
            exp_annotations:
              summary: Lock waits keep running out. Look for a long transaction.
  - interval: 1m
    input_series:
      - {series: 'stockade_lock_timeouts_total{job="stockade",instance="a"}', values: 0+1x30}
    alert_rule_test:
      - {alertname: StockadeLockTimeouts, eval_time: 30m, exp_alerts: []}

  - interval: 1m
    input_series:
      - {series: 'stockade_expiry_lag_seconds{job="stockade",instance="a"}', values: 30x30}
    alert_rule_test:
      - alertname: StockadeHoldsExpireLate
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, job: stockade, instance: a}
            exp_annotations:
              summary: Overdue holds keep their stock from other buyers.
  - interval: 1m
    input_series:
      - {series: 'stockade_expiry_lag_seconds{job="stockade",instance="a"}', values: 0.2x30}
    alert_rule_test:
      - {alertname: StockadeHoldsExpireLate, eval_time: 30m, exp_alerts: []}

  - interval: 1m
    input_series:
      - {series: 'stockade_delivery_lag_seconds{job="stockade",instance="a",target="nats"}', values: 0+60x30}
    alert_rule_test:
      - alertname: StockadeDeliveryLag
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, job: stockade, target: nats}
            exp_annotations:
              summary: An event has waited over ten minutes for a webhook or for NATS.
  - interval: 1m
    input_series:
      - {series: 'stockade_delivery_lag_seconds{job="stockade",instance="a",target="nats"}', values: 20x30}
    alert_rule_test:
      - {alertname: StockadeDeliveryLag, eval_time: 30m, exp_alerts: []}

  - interval: 1m
    input_series:
      - {series: 'stockade_webhook_deliveries{job="stockade",instance="a",status="failed"}', values: 2x30}
    alert_rule_test:
      - alertname: StockadeDeliveriesGivenUp
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, job: stockade}
            exp_annotations:
              summary: Webhook deliveries have been given up. Replay them before their events are pruned.
  - interval: 1m
    input_series:
      - {series: 'stockade_webhook_deliveries{job="stockade",instance="a",status="retrying"}', values: 2x30}
    alert_rule_test:
      - {alertname: StockadeDeliveriesGivenUp, eval_time: 30m, exp_alerts: []}

  - interval: 1m
    input_series:
      - {series: 'stockade_webhooks_stopped{job="stockade",instance="a"}', values: 1x30}
    alert_rule_test:
      - alertname: StockadeWebhookStopped
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, job: stockade}
            exp_annotations:
              summary: A webhook is gone or unreachable. Replay it or delete it.
  - interval: 1m
    input_series:
      - {series: 'stockade_webhooks_stopped{job="stockade",instance="a"}', values: 0x30}
    alert_rule_test:
      - {alertname: StockadeWebhookStopped, eval_time: 30m, exp_alerts: []}

  - interval: 1m
    input_series:
      - {series: 'stockade_nats_connected{job="stockade",instance="a"}', values: 0x30}
    alert_rule_test:
      - alertname: StockadeNATSDisconnected
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, job: stockade, instance: a}
            exp_annotations:
              summary: An instance is not connected to NATS, so it takes no queued orders.
  - interval: 1m
    input_series:
      - {series: 'stockade_nats_connected{job="stockade",instance="a"}', values: 1x30}
    alert_rule_test:
      - {alertname: StockadeNATSDisconnected, eval_time: 30m, exp_alerts: []}

  - interval: 1m
    input_series:
      - {series: 'stockade_nats_requests_rejected_total{job="stockade",instance="a"}', values: 0x19 1x10}
    alert_rule_test:
      - alertname: StockadeRequestsSetAside
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, job: stockade}
            exp_annotations:
              summary: Queued requests were set aside. They are in the stream of rejected messages.
  - interval: 1m
    input_series:
      - {series: 'stockade_nats_requests_rejected_total{job="stockade",instance="a"}', values: 1x30}
    alert_rule_test:
      - {alertname: StockadeRequestsSetAside, eval_time: 30m, exp_alerts: []}

# Prometheus alert rules for Stockade. StockadeDown expects each scrape job's name to begin with stockade.
groups:
  - name: stockade
    rules:
      - alert: StockadeDown
        expr: up{job=~"stockade.*"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: Prometheus cannot scrape an instance.

      - alert: StockadeDatabaseDown
        expr: stockade_database_up == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: An instance cannot read its database.

      - alert: StockadeOrdersFailing
        expr: |
          sum by (job) (rate(stockade_orders_total{code=~"busy|unavailable|internal_error"}[5m]))
            / sum by (job) (rate(stockade_orders_total[5m])) > 0.01
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Over 1% of orders are answered 5xx.

      - alert: StockadeOrdersSlow
        expr: histogram_quantile(0.99, sum by (job, le) (rate(stockade_http_request_duration_seconds_bucket{operation="placeOrder"}[5m]))) > 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Over 1% of orders take more than a second.

      - alert: StockadeDeadlocks
        expr: increase(stockade_deadlocks_total[15m]) > 0
        labels: {severity: warning}
        annotations:
          summary: A deadlock ended a transaction. Look for another program that writes to the tables.

      - alert: StockadeLockTimeouts
        expr: rate(stockade_lock_timeouts_total[5m]) > 0.1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Lock waits keep running out. Look for a long transaction.

      - alert: StockadeHoldsExpireLate
        expr: stockade_expiry_lag_seconds > 5
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: Overdue holds keep their stock from other buyers.

      - alert: StockadeDeliveryLag
        expr: max by (job, target) (stockade_delivery_lag_seconds) > 600
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: An event has waited over ten minutes for a webhook or for NATS.

      - alert: StockadeDeliveriesGivenUp
        expr: max by (job) (stockade_webhook_deliveries{status="failed"}) > 0
        labels: {severity: warning}
        annotations:
          summary: Webhook deliveries have been given up. Replay them before their events are pruned.

      - alert: StockadeWebhookStopped
        expr: max by (job) (stockade_webhooks_stopped) > 0
        labels: {severity: warning}
        annotations:
          summary: A webhook is gone or unreachable. Replay it or delete it.

      - alert: StockadeNATSDisconnected
        expr: stockade_nats_connected == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: An instance is not connected to NATS, so it takes no queued orders.

      - alert: StockadeRequestsSetAside
        expr: sum by (job) (increase(stockade_nats_requests_rejected_total[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: Queued requests were set aside. They are in the stream of rejected messages.

retention_days: 30
dashboards:
  orders: ../../dashboards/orders.json

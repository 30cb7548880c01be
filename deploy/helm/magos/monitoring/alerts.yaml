# A Prometheus rule file, which the chart wraps in a PrometheusRule.
# A sweep pushes every five minutes, so each rule looks back over two sweeps. max merges the replicas of magos serve.
groups:
  - name: magos
    rules:
      # A scrape repeats an old time, and a function that nothing wakes pushes none. Both must fire.
      - alert: MagosTickStopped
        expr: >-
          time() - max by (ping) (last_over_time(magos_ping_last_timestamp_seconds{ping="tick"}[5m])) > 300
          or absent_over_time(magos_ping_last_timestamp_seconds{ping="tick"}[5m])
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: "No tick has been reported for over five minutes, so drift checks and retries may have stopped."
          runbook_url: https://github.com/magos-serverless/magos/blob/main/docs/guides/runbook.md#events-have-stopped
      - alert: MagosSweepStopped
        expr: >-
          time() - max by (ping) (last_over_time(magos_ping_last_timestamp_seconds{ping="sweep"}[12m])) > 720
          or absent_over_time(magos_ping_last_timestamp_seconds{ping="sweep"}[12m])
        for: 8m
        labels: {severity: critical}
        annotations:
          summary: "No sweep has been reported for over twelve minutes, so the other alerts are blind."
          runbook_url: https://github.com/magos-serverless/magos/blob/main/docs/guides/runbook.md#events-have-stopped
      - alert: MagosWorkspacesFailed
        expr: >-
          max by (namespace, project) (last_over_time(magos_workspaces{state="failed"}[12m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Workspaces are failing in {{ $labels.namespace }}/{{ $labels.project }}."
          runbook_url: https://github.com/magos-serverless/magos/blob/main/docs/guides/runbook.md#workspaces-are-failing
      - alert: MagosWorkspacesDrifted
        expr: >-
          max by (namespace, project) (last_over_time(magos_workspaces{state="drifted"}[12m])) > 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "Workspaces have drifted in {{ $labels.namespace }}/{{ $labels.project }}."
          runbook_url: https://github.com/magos-serverless/magos/blob/main/docs/guides/runbook.md#workspaces-have-drifted
      - alert: MagosWorkspaceWaiting
        expr: >-
          max by (namespace, project)
          (last_over_time(magos_workspaces_oldest_wait_seconds{state="waiting"}[12m])) > 3600
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "A Workspace in {{ $labels.namespace }}/{{ $labels.project }} has waited for over an hour."
          runbook_url: https://github.com/magos-serverless/magos/blob/main/docs/guides/runbook.md#a-wait-is-long
      - alert: MagosRunnersScarce
        expr: >-
          max by (namespace, project)
          (last_over_time(magos_workspaces_oldest_wait_seconds{state="queued"}[12m])) > 1800
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "A run in {{ $labels.namespace }}/{{ $labels.project }} has waited for a runner for over 30 minutes."
          runbook_url: https://github.com/magos-serverless/magos/blob/main/docs/guides/runbook.md#the-queue-is-long
      - alert: MagosApprovalOverdue
        expr: >-
          max by (namespace, project)
          (last_over_time(magos_workspaces_oldest_wait_seconds{state="approval"}[12m])) > 24 * 3600
        for: 15m
        labels: {severity: info}
        annotations:
          summary: "A plan in {{ $labels.namespace }}/{{ $labels.project }} has waited for approval for over a day."
          runbook_url: https://github.com/magos-serverless/magos/blob/main/docs/guides/runbook.md#a-wait-is-long
      - alert: MagosPlanFrozen
        expr: >-
          max by (namespace, project)
          (last_over_time(magos_workspaces_oldest_wait_seconds{state="frozen"}[12m])) > 3 * 24 * 3600
        for: 15m
        labels: {severity: info}
        annotations:
          summary: "A freeze has held a plan in {{ $labels.namespace }}/{{ $labels.project }} for over three days."
          runbook_url: https://github.com/magos-serverless/magos/blob/main/docs/guides/runbook.md#a-wait-is-long

# The deployments of this folder, for a work pool:
#   prefect work-pool create leakgauge --type process
#   prefect deploy --all --prefect-file prefect.yaml
#   prefect worker start --pool leakgauge
# Paths are the worker's. Keep them absolute: a run starts in a temporary folder, which is then deleted.
# Times are in the zone that each schedule names, not the worker's: put in your own, such as Europe/Oslo.
name: leakgauge

# The worker has leakgauge installed, so there is no code to fetch.
pull: []

definitions:
  work_pool: &pool
    name: leakgauge
    job_variables:
      env:
        DO_NOT_TRACK: "1"
        PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY: "false"

deployments:
  - name: your-data
    entrypoint: leakgauge.flows.evaluate.evaluate
    work_pool: *pool
    parameters:
      out: ~/.leakgauge/results/your-data
      folder_per_run: true

  - name: nightly
    entrypoint: leakgauge.flows.evaluate.evaluate
    work_pool: *pool
    schedules:
      - cron: "0 2 * * *"
        timezone: UTC
    parameters:
      input: sample
      out: ~/.leakgauge/results/nightly
      folder_per_run: true
      series: nightly
      baseline: last
      max_unjudged: 0.01

  - name: weekly-gold
    entrypoint: leakgauge.flows.evaluate.evaluate
    work_pool: *pool
    schedules:
      - cron: "0 4 * * 0"
        timezone: UTC
    parameters:
      input: sample
      out: ~/.leakgauge/results/weekly-gold
      folder_per_run: true
      series: weekly-gold
      baseline: last
      min_f1: 0.5

  - name: audit
    entrypoint: leakgauge.flows.audit.audit
    work_pool: *pool
    parameters:
      input: sample
      out: ~/.leakgauge/results/audit
      folder_per_run: true
      anonymized_column: [rules_output]

  - name: score
    entrypoint: leakgauge.flows.score.score
    work_pool: *pool
    parameters:
      gold: sample
      predicted: sample-predictions
      out: ~/.leakgauge/results/score
      folder_per_run: true

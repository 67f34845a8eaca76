flow: evaluate
description: From the file.
cron: "0 2 * * *"
timezone: UTC
parameters:
  input: sample
  min_coverage: 0.9
  min_f1: 0.6
  baseline: last
  more_settings:
    retries: 1

format_version: 1
flow: evaluate
description: Measures every night what leaks from the texts that `leakgauge api --sample-to` kept, and fails below a floor or when more leaks than before.
cron: "0 3 * * *"  # in this machine's time zone, unless `timezone` names another
only_if_exists: $LEAKGAUGE_HOME/live-sample/.settings.json
parameters:
  input: $LEAKGAUGE_HOME/live-sample/*.jsonl
  config: $LEAKGAUGE_HOME/live-sample/.settings.json  # the service writes it, so that the run masks as it does
  folder_per_run: false  # each run replaces the originals that the last one kept in private/
  series: live-sample
  baseline: last
  min_coverage: 0.9
  max_unjudged: 0.01
  more_settings:
    cache_dir: $LEAKGAUGE_HOME/live-sample-cache
    cache_days: 0.5  # each run deletes the copies that the last one left in the cache

format_version: 1
flow: evaluate
description: Anonymizes the input every night, and fails if more leaks than in the last run that passed.
cron: "0 2 * * *"  # in this machine's time zone, unless `timezone` names another
parameters:
  input: sample  # a file, a folder, or a pattern such as exports/*.csv
  series: nightly
  baseline: last
  max_unjudged: 0.01

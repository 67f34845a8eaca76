format_version: 1
flow: evaluate
description: Scores the detector against gold spans every Sunday, and fails below a floor or when a label regresses.
cron: "0 4 * * 0"  # in this machine's time zone, unless `timezone` names another
parameters:
  input: sample  # any gold format
  series: weekly-gold
  baseline: last
  min_f1: 0.5

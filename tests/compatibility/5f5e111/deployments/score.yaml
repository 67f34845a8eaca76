format_version: 1
flow: score
description: Scores a file of predicted spans against a file of gold spans.
parameters:
  gold: sample
  predicted: sample-predictions

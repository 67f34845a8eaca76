format_version: 1
flow: audit
description: Measures what still leaks from another tool's output.
parameters:
  input: sample
  anonymized_column: [rules_output]

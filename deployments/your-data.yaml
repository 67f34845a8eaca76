format_version: 1
flow: evaluate
description: Start here. Choose Custom run, and give your own file as the input. It is compared with no other run.

corpora:
  - path: ships.jsonl
generated: 0
swap: 0
feed_forward: 16
window: 64
batch_size: 1
epochs: 3
learning_rate: 0.002
threads: 1
name_threshold: 0.2
edge_threshold: 0.25
strict_only: [ship]

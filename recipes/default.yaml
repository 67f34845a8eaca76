# The bundled detector. LEAKGAUGE_SHARED names the folder that holds corpora/; docs/training.md lists the sources.
format_version: 1
base: sentence-transformers/all-MiniLM-L6-v2
layers: 4
feed_forward: 768

seed: 5
epochs: 2
learning_rate: 3.0e-4
batch_size: 8
generated: 9500
swap: 0.35
held_out: 0.08
threshold: 0.3

corpora:
  - path: ${LEAKGAUGE_SHARED}/corpora/tab_train.jsonl
    weight: 2
    labels:
      ORG: [organization, country, nationality]
  - path: ${LEAKGAUGE_SHARED}/corpora/asq_train.jsonl
    weight: 3
    labels:
      GEOGRAPHIC_LOCATION: [organization, location]
  - path: ${LEAKGAUGE_SHARED}/corpora/wikigold_train.jsonl
    unlabelled: &all_but_names [date, amount, demographic, identifier, phone_number, email, url, username]
    labels:
      MISC: [O, demographic, organization, other]
  - path: ${LEAKGAUGE_SHARED}/corpora/wnut_train.jsonl
    weight: 0.7
    unlabelled: *all_but_names
    labels:
      product: [O, organization]
      creative-work: [O, organization, person, other]
  - path: ${LEAKGAUGE_SHARED}/corpora/btc_train.jsonl
    weight: 0.4
    unlabelled: *all_but_names
    labels:
      ORG: [organization, nationality]

# The bundled detector. LEAKGAUGE_SHARED names the folder that holds corpora/; docs/training.md lists the sources.
format_version: 1
base: sentence-transformers/all-MiniLM-L6-v2
layers: 4
feed_forward: 640

seed: 5
epochs: 6
learning_rate: 2.5e-4
batch_size: 8
generated: 10300
swap: 0.4
recase: 0.26
held_out: 0.08
threshold: 0.2

corpora:
  - path: ${LEAKGAUGE_SHARED}/corpora/tab_train.jsonl
    weight: 1.5
    labels:
      ORG: [organization, country, nationality]
  - path: ${LEAKGAUGE_SHARED}/corpora/asq_train.jsonl
    weight: 2.5
    labels:
      GEOGRAPHIC_LOCATION: [organization, location]
  - path: ${LEAKGAUGE_SHARED}/corpora/wikigold_train.jsonl
    unlabelled: &all_but_names [date, amount, demographic, identifier, phone_number, email, url, username]
    labels:
      MISC: [O, demographic, organization, other]
  - path: ${LEAKGAUGE_SHARED}/corpora/wnut_train.jsonl
    weight: 0.9
    unlabelled: *all_but_names
    labels:
      product: [O, organization]
      creative-work: [O, organization, person, other]
  - path: ${LEAKGAUGE_SHARED}/corpora/btc_train.jsonl
    weight: 0.6
    unlabelled: *all_but_names
    labels:
      ORG: [organization, nationality]

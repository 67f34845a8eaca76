format_version: 1
Text Column: body
id-column: ticket
keep: [queue]
format: csv
encoding: cp1252
delimiter: semicolon
header_row: 2
labels: [person, mail, phone_number, booking, project]
label_aliases: {mail: email}
detector: rules
allow: [help@example.com]
deny: {person: [Zoë Pellworth, Omar Haddad], project: [Bluebird]}
patterns: {booking: ['BK-\d{5}']}
thresholds: {email: 0.4}
strategy: {kind: placeholder, template: "<{label} {number}>"}
label_strategies:
  phone_number: {kind: mask, character: "#", keep_last: 2, keep_separators: true}
  project: {kind: redact, template: "[{LABEL}]"}
  mail: {kind: hash, template: "{label}-{digest}", length: 10}
  booking: encrypt
strict_entity_protection: false
repair: false
judge: embedded
embedded_judge_model: dslim/distilbert-NER
judge_sample: 1
matching: value
data_summary: Support notes
compute_detection_validity: false
max_unjudged: 0
min_coverage: 0.25
baseline: last
series: notes
retries: 1
retry_delay: 0.5
batch_size: 50
cache_dir: cache
cache_days: 2

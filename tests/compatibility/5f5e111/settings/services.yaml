# The keys that need a workbook, gold or another service.
sheet: Notes
entity_labels: [person, date]
strategy: {kind: rewrite, protect: who wrote, preserve: the complaint, max_repairs: 1, replace: redact}
label_strategies:
  person: {kind: substitute, use_llm: true, instructions: Keep names in their language., date_shift: key}
strict_entity_protection: true
judge: both
compute_detection_validity: true
judge_url: http://llm.invalid/v1
judge_model: large
models:
  small:
    base_url: http://llm.invalid/v1
    model: small
    api_key_env: SMALL_KEY
    concurrency: 2
    timeout: 30
    context_size: 4096
    max_tokens: 512
    temperature: null
    top_p: 0.9
    seed: 7
    extra_body: {chat_template_kwargs: {enable_thinking: false}}
    input_price: 0.1
    output_price: 0.4
  large: {endpoint: "http://llm.invalid/v1", model: large, api_key_secret: large-key}
roles:
  entity_coverage_judge: large
  detection_validity_judge: large
  entity_detector: small
  rewriter: large
  surrogate_writer: small
  rewrite_judge: small
min_f1: 0.8
min_recall: {person: 0.99, "*": 0.7}
key_secret: pseudonym-key
notification_block: slack-webhook/privacy
dask_scheduler: tcp://dask.invalid:8786

# The bundled detector. LEAKGAUGE_SHARED names the folder that holds corpora/; the model card lists the sources.
format_version: 1
base: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2@e8f8c211226b894fcb81acc59f3b34ba3efd5f42
layers: 4
feed_forward: 512
vocabulary:
  {Latin: 84000, Common: 2000, Cyrillic: 10000, Han: 5500, Arabic: 2500, Greek: 1500, Hangul: 1800, Devanagari: 1200,
   Hebrew: 1200, Hiragana: 90, Katakana: 100, Thai: 200, Armenian: 100, Georgian: 100, Bengali: 200, Tamil: 150}

seed: 5
epochs: 5
learning_rate: 3.0e-4
batch_size: 8
dropout: 0
save_minutes: 20
generated: 15600
languages:
  {en: 52, de: 19, fr: 9, it: 4.5, nl: 4.5, es: 3.5, pt: 3.5, ru: 7, zh: 6, el: 1, ar: 1, uk: 0.5, ja: 0.5, ko: 0.5,
   he: 0.4, hi: 0.7}
swap: 0.35
recase: 0.2
held_out: 0.03
threshold: 0.25
name_threshold: 0.025
edge_threshold: 0.1
strict_only: [health, relationship, finance, sexual_orientation, belief, appearance, offence, event]

corpora:
  - path: ${LEAKGAUGE_SHARED}/corpora/tab_train.jsonl
    language: en
    weight: 1.3
    labels:
      ORG: [organization, country, nationality]
      DEM: [demographic, health]
      MISC: [other, offence, event, health]
  - path: ${LEAKGAUGE_SHARED}/corpora/asq_train.jsonl
    language: en
    weight: 2.2
    unlabelled_anywhere: [health]
    labels:
      GEOGRAPHIC_LOCATION: [organization, location]
  - path: ${LEAKGAUGE_SHARED}/corpora/capid_train.jsonl
    language: en
    weight: 0.4
    labels:
      belief: [belief, religion, political_view]
      code: [identifier, email, phone_number, url, username, credential]
      demographic: [demographic, country]
      education: [education, organization]
      name: [person]
      organization: [organization, occupation]
  - path: ${LEAKGAUGE_SHARED}/corpora/wikigold_train.jsonl
    language: en
    weight: 0.7
    unlabelled: &all_but_names
      [date, amount, demographic, identifier, phone_number, email, url, username, health, relationship, offence]
    labels:
      MISC: [O, demographic, organization, other]
  - path: ${LEAKGAUGE_SHARED}/corpora/wnut_train.jsonl
    language: en
    weight: 0.6
    unlabelled: *all_but_names
    labels:
      product: [O, organization]
      creative-work: [O, organization, person, other]
  - path: ${LEAKGAUGE_SHARED}/corpora/btc_train.jsonl
    language: en
    weight: 0.35
    unlabelled: *all_but_names
    labels:
      ORG: [organization, nationality]
  - path: ${LEAKGAUGE_SHARED}/corpora/restaurant_train.jsonl
    language: en
    weight: 0.06
    labels:
      people: [O]
      date: [O, date]
      first_name: [person]
      last_name: [person]
  - path: ${LEAKGAUGE_SHARED}/corpora/meddocan_es_train.jsonl
    language: es
    weight: 0.27
    unlabelled_anywhere: [health]
    labels:
      NOMBRE_SUJETO_ASISTENCIA: [person]
      NOMBRE_PERSONAL_SANITARIO: [person]
      FAMILIARES_SUJETO_ASISTENCIA: [demographic, person]
      EDAD_SUJETO_ASISTENCIA: [age]
      SEXO_SUJETO_ASISTENCIA: [gender]
      PROFESION: [occupation]
      OTROS_SUJETO_ASISTENCIA: [other, demographic]
      FECHAS: [date]
      CALLE: [street_address]
      TERRITORIO: [city, postcode, state, location]
      PAIS: [country]
      HOSPITAL: [organization]
      INSTITUCION: [organization]
      CENTRO_SALUD: [organization]
      ID_SUJETO_ASISTENCIA: [medical_record_number, identifier]
      ID_CONTACTO_ASISTENCIAL: [case_number, identifier]
      ID_ASEGURAMIENTO: [health_plan_number, ssn]
      ID_TITULACION_PERSONAL_SANITARIO: [license_number]
      CORREO_ELECTRONICO: [email]
      NUMERO_TELEFONO: [phone_number]
      NUMERO_FAX: [fax_number]
  - path: ${LEAKGAUGE_SHARED}/corpora/lener_pt_train.jsonl
    language: pt
    weight: 0.17
    unlabelled: [amount, identifier]
    unlabelled_anywhere: [offence]
    labels:
      PESSOA: [person]
      ORGANIZACAO: [organization]
      LOCAL: [location]
      TEMPO: [date]
      LEGISLACAO: [O, date]
      JURISPRUDENCIA: [O, case_number, organization]

# The bundled judge's second stage. None of its model-labelled text is the detector's.
format_version: 1
base: out/judge_1

role: judge
seed: 24
epochs: 3
learning_rate: 1.8e-4
batch_size: 8
dropout: 0
save_minutes: 20
generated: 3500
languages:
  {en: 52, de: 15, fr: 9, it: 4.5, nl: 4.5, es: 3.5, pt: 3.5, ru: 5, zh: 5, el: 1, ar: 1, uk: 0.5, ja: 2, ko: 0.5,
   he: 0.4, hi: 0.7}
swap: 0.3
recase: 0.1
held_out: 0.03
threshold: 0.2
strict_only: [health, relationship, finance, sexual_orientation, belief, appearance, offence, event]

corpora:
  - path: ${LEAKGAUGE_SHARED}/corpora/tab_train.jsonl
    language: en
    weight: 1.5
    labels:
      ORG: [organization, country, nationality]
      DEM: [demographic, health]
      MISC: [other, offence, event, health]
  - path: ${LEAKGAUGE_SHARED}/corpora/asq_train.jsonl
    language: en
    weight: 1.2
    unlabelled_anywhere: [health]
    labels:
      GEOGRAPHIC_LOCATION: [organization, location]
  - path: ${LEAKGAUGE_SHARED}/corpora/capid_train.jsonl
    language: en
    weight: 0.45
    labels:
      belief: [belief, religion, political_view]
      code: [identifier, email, phone_number, url, username, credential]
      demographic: [demographic, country]
      education: [education, organization]
      name: [person]
      organization: [organization, occupation]
  - path: ${LEAKGAUGE_SHARED}/corpora/wikigold_train.jsonl
    language: en
    weight: 0.4
    unlabelled: &all_but_names
      [date, amount, demographic, identifier, phone_number, email, url, username, health, relationship, offence]
    labels:
      MISC: [O, demographic, organization, other]
  - path: ${LEAKGAUGE_SHARED}/corpora/wnut_train.jsonl
    language: en
    weight: 0.2
    unlabelled: *all_but_names
    labels:
      product: [O, organization]
      creative-work: [O, organization, person, other]
  - path: ${LEAKGAUGE_SHARED}/corpora/btc_train.jsonl
    language: en
    weight: 0.06
    unlabelled: *all_but_names
    labels:
      ORG: [organization, nationality]
  - path: ${LEAKGAUGE_SHARED}/corpora/restaurant_train.jsonl
    language: en
    weight: 0.02
    labels:
      people: [O]
      date: [O, date]
      first_name: [person]
      last_name: [person]
  - path: ${LEAKGAUGE_SHARED}/corpora/meddocan_es_train.jsonl
    language: es
    weight: 0.25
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
    weight: 0.05
    unlabelled: [amount, identifier]
    unlabelled_anywhere: [offence]
    labels:
      PESSOA: [person]
      ORGANIZACAO: [organization]
      LOCAL: [location]
      TEMPO: [date]
      LEGISLACAO: [O, date]
      JURISPRUDENCIA: [O, case_number, organization]
  - path: ../out/gold/judge_written.jsonl
    weight: 1.7
    labels: &model_labelled
      public_person: [person]
      public_url: [O, url]
      maybe: [O, person, organization, location, demographic, date, amount, url, identifier, other, event]
  - path: ../out/gold/judge_names.jsonl
    weight: 1.5
    labels: *model_labelled
  - path: ../out/gold/judge_clinical.jsonl
    weight: 1.3
    unlabelled: [relationship, gender]
    unlabelled_anywhere: [health]
    labels: *model_labelled
  - path: ../out/gold/judge_public.jsonl
    weight: 0.7
    unlabelled: &facts [health, relationship, finance, belief, offence]
    labels: *model_labelled
  - path: ${LEAKGAUGE_SHARED}/corpora/multiconer_en_train.jsonl.gz
    language: en
    weight: 0.15
    unlabelled: [date, amount, demographic, identifier, relationship, offence]
    labels:
      Artist: [person]
      Athlete: [person]
      Politician: [person]
      SportsManager: [person]
      Scientist: [person]
      Cleric: [person]
      OtherPER: [person]
      HumanSettlement: [location]
      Facility: [location, organization]
      OtherLOC: [location, organization]
      Station: [location, organization]
      MusicalGRP: [organization]
      SportsGRP: [organization]
      PublicCorp: [organization]
      PrivateCorp: [organization]
      CarManufacturer: [organization]
      AerospaceManufacturer: [organization]
      VisualWork: [O, event, person, organization, location]
      WrittenWork: [O, event, person, organization, location]
      MusicalWork: [O, event, person, organization, location]
      Software: [O, organization]
      Vehicle: [O, organization]
      OtherPROD: [O, organization]
      AnatomicalStructure: [O, health]
      Disease: [O, health]
      Medication/Vaccine: [O, health]
      MedicalProcedure: [O, health]
      Symptom: [O, health]
      Food: [O]
      Drink: [O]
      Clothing: [O]
  - path: ${LEAKGAUGE_SHARED}/corpora/multiconer_de_train.jsonl.gz
    language: de
    weight: 0.08
    unlabelled: [date, amount, identifier]
    labels: &multiconer
      GRP: [organization]
      CORP: [organization]
      PROD: [O, organization]
      CW: [O, event, person, organization, location]
  - path: ${LEAKGAUGE_SHARED}/corpora/multiconer_nl_train.jsonl.gz
    language: nl
    weight: 0.05
    unlabelled: [date, amount, identifier]
    labels: *multiconer
  - path: ${LEAKGAUGE_SHARED}/corpora/multiconer_es_train.jsonl.gz
    language: es
    weight: 0.04
    unlabelled: [date, amount, identifier]
    labels: *multiconer
  - path: ${LEAKGAUGE_SHARED}/corpora/news_sv_train.jsonl
    weight: 0.03
    unlabelled: [date, amount, identifier]
    labels:
      MISC: [O, demographic, organization, other]

cues:
  national_id:
    anywhere: personnummer

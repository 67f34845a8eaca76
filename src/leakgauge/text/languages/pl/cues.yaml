cues:
  national_id:
    anywhere: pesel

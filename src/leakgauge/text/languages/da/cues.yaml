cues:
  national_id:
    anywhere: cpr

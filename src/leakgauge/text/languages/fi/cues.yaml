cues:
  national_id:
    anywhere: hetu

phone_context: telefoon
cues:
  national_id:
    anywhere: bsn
  passport_number:
    anywhere: paspoort
  license_plate:
    anywhere: kenteken
  password:
    anywhere: wachtwoord
  person_role:
    whole_keys: naam

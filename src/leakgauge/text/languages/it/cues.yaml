phone_context: telefono cellulare
cues:
  passport_number:
    anywhere: passaporto
  tax_id:
    anywhere: codice_fiscale
  license_plate:
    anywhere: targa
  phone_number:
    anywhere: telefono
  street_address:
    keys: indirizzo

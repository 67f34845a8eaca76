phone_context: telefon handy
vehicle_context: kennzeichen
cues:
  national_id:
    anywhere: personalausweis
  passport_number:
    anywhere: reisepass
  driver_license:
    anywhere: führerschein
  tax_id:
    anywhere: steuernummer steuer_id
  license_plate:
    anywhere: kennzeichen
  customer_id:
    anywhere: kundennummer
  account_number:
    anywhere: kontonummer
  phone_number:
    anywhere: mobil telefon
  password:
    anywhere: passwort kennwort
  username:
    anywhere: benutzername
  date_of_birth:
    anywhere: geburtsdatum
  postcode:
    anywhere: plz
  first_name:
    keys: vorname
  last_name:
    keys: nachname
  street_address:
    keys: adresse anschrift
  city:
    keys: stadt

phone_context: téléphone portable
cues:
  national_id:
    anywhere: sécurité_sociale
  passport_number:
    anywhere: passeport
  driver_license:
    anywhere: permis_de_conduire
  license_plate:
    anywhere: immatriculation
  account_number:
    anywhere: compte
  phone_number:
    anywhere: téléphone
  password:
    anywhere: mot_de_passe
  date_of_birth:
    anywhere: date_de_naissance
  postcode:
    anywhere: code_postal
  age:
    whole_keys: âge
  first_name:
    keys: prénom
  person_role:
    whole_keys: nom
  street_address:
    keys: adresse
  city:
    keys: ville

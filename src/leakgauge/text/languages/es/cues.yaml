phone_context: teléfono móvil celular
cues:
  national_id:
    anywhere: dni nie curp
  passport_number:
    anywhere: pasaporte
  tax_id:
    anywhere: nif
  license_plate:
    anywhere: matrícula
  account_number:
    anywhere: cuenta
  phone_number:
    anywhere: teléfono
  password:
    anywhere: contraseña
  postcode:
    anywhere: código_postal
  age:
    whole_keys: edad
  last_name:
    keys: apellido apellidos
  person_role:
    whole_keys: nombre
  street_address:
    keys: dirección
  city:
    keys: ciudad

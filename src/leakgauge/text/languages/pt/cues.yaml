phone_context: telefone celular
cues:
  passport_number:
    anywhere: passaporte
  tax_id:
    anywhere: cpf cnpj nif
  license_plate:
    anywhere: matrícula
  password:
    anywhere: senha
  postcode:
    anywhere: código_postal
  street_address:
    keys: endereço

phone_context: teléfono telefono móvil movil celular tfno tlf telf llamar llame llámame llamada
card_context: tarjeta crédito débito
vehicle_context: matrícula placa coche vehículo furgoneta
cue_verbs: es era
number_labels: número numero núm
cues:
  national_id:
    anywhere: dni nie curp cédula cedula documento_de_identidad seguridad_social nass nuss
    keys: rut
  passport_number:
    anywhere: pasaporte
  driver_license:
    anywhere: permiso_de_conducir carné_de_conducir carne_de_conducir carnet_de_conducir licencia_de_conducir
  tax_id:
    anywhere: nif cuit cuil identificación_fiscal identificacion_fiscal
    keys: cif
  license_number:
    anywhere: número_de_colegiado numero_de_colegiado número_de_licencia numero_de_licencia nºcol
    keys: colegiado
    numbered: colegiado licencia
  license_plate:
    anywhere: matrícula matricula
  vehicle_id:
    anywhere: bastidor
  medical_record_number:
    anywhere: nhc historia_clínica historia_clinica número_de_historia numero_de_historia
    keys: episodio
    numbered: paciente
  health_plan_number:
    anywhere: tarjeta_sanitaria cipa póliza poliza número_de_afiliado numero_de_afiliado
  case_number:
    anywhere: expediente
    numbered: siniestro procedimiento
  customer_id:
    anywhere: número_de_cliente numero_de_cliente código_de_cliente codigo_de_cliente número_de_socio numero_de_socio
    numbered: cliente socio
  employee_id:
    anywhere: número_de_empleado numero_de_empleado
    numbered: empleado
  device_id:
    anywhere: número_de_serie numero_de_serie
  account_number:
    anywhere: cuenta cuenta_bancaria clabe
  routing_number:
    anywhere: código_bancario codigo_bancario
  credit_card:
    anywhere: tarjeta tarjeta_de_crédito tarjeta_de_credito tarjeta_de_débito tarjeta_de_debito
  identifier:
    anywhere:
      identificador localizador referencia número_de_pedido numero_de_pedido número_de_factura numero_de_factura
      número_de_contrato numero_de_contrato
    numbered: pedido factura contrato reserva
  phone_number:
    anywhere: teléfono telefono móvil movil celular tfno tlf telf
  fax_number:
    anywhere: número_de_fax numero_de_fax
  password:
    anywhere: contraseña contrasena clave_de_acceso
    whole_keys: clave
  api_key:
    anywhere: clave_api clave_de_api clave_secreta
  pin:
    anywhere: código_de_seguridad codigo_de_seguridad código_de_verificación codigo_de_verificacion
  username:
    anywhere: nombre_de_usuario
  login:
    anywhere: usuario
  date_of_birth:
    anywhere: fecha_de_nacimiento nacido_el nacida_el nació_el nacio_el
  expiry:
    anywhere: caducidad vencimiento
  postcode:
    anywhere: código_postal codigo_postal
    whole_keys: cp
  coordinates:
    anywhere: latitud longitud
  age:
    whole_keys: edad
  first_name:
    keys: nombre_de_pila primer_nombre
  last_name:
    keys: apellido apellidos
  person:
    keys: nombre_completo nombre_y_apellidos nombre_del_paciente nombre_del_cliente
  person_role:
    keys: remitido_por firmado_por persona_de_contacto
    whole_keys: nombre paciente médico medico titular solicitante firmado fdo testigo
  street_address:
    keys: dirección direccion domicilio
  city:
    keys: ciudad localidad municipio
  location:
    keys: lugar_de_nacimiento provincia
  country:
    keys: país pais país_de_nacimiento pais_de_nacimiento
  organization:
    keys: empresa empleador razón_social razon_social
  occupation:
    keys: profesión profesion ocupación ocupacion
  nationality:
    keys: nacionalidad
  gender:
    keys: sexo
  religion:
    keys: religión religion
  political_view:
    keys: afiliación_política afiliacion_politica
  demographic:
    keys: estado_civil grupo_sanguíneo grupo_sanguineo etnia

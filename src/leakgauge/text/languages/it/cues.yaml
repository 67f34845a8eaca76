phone_context: telefono cellulare chiamare chiamami chiamata recapito telefonico
card_context: carta credito bancomat
vehicle_context: targa targato targata veicolo vettura
cue_verbs: è era
number_labels: numero
cues:
  national_id:
    anywhere:
      carta_d_identità carta_d_identita carta_di_identità carta_di_identita documento_d_identità documento_d_identita
      permesso_di_soggiorno
  passport_number:
    anywhere: passaporto
  driver_license:
    anywhere: patente_di_guida
    keys: patente
    numbered: patente
  tax_id:
    anywhere: codice_fiscale partita_iva p_iva cod_fisc
  license_number:
    anywhere: numero_di_licenza iscrizione_all_albo
    numbered: licenza
  license_plate:
    anywhere: targa targato targata
  vehicle_id:
    anywhere: telaio
  medical_record_number:
    anywhere: cartella_clinica nosologico codice_paziente
    numbered: cartella paziente ricovero
  health_plan_number:
    anywhere: tessera_sanitaria polizza
  case_number:
    anywhere: numero_di_pratica numero_pratica fascicolo
    numbered: pratica protocollo sinistro
  customer_id:
    anywhere: codice_cliente numero_cliente
    numbered: tessera
  employee_id:
    anywhere: matricola
    numbered: dipendente
  device_id:
    anywhere: numero_di_serie seriale
  account_number:
    anywhere: conto_corrente numero_di_conto
    numbered: conto
  routing_number:
    anywhere: codice_abi codice_cab
  credit_card:
    anywhere: carta_di_credito carta_di_debito numero_della_carta
  identifier:
    anywhere: identificativo riferimento numero_d_ordine numero_ordine codice_prenotazione
    numbered: ordine fattura contratto prenotazione
  phone_number:
    anywhere: telefono cellulare recapito_telefonico
  fax_number:
    anywhere: numero_di_fax
  password:
    anywhere: parola_d_ordine
  api_key:
    anywhere: chiave_api chiave_segreta
  pin:
    anywhere: codice_di_sicurezza codice_di_verifica codice_segreto
  username:
    anywhere: nome_utente
  login:
    anywhere: utente
  date_of_birth:
    anywhere: data_di_nascita nato_il nata_il
  expiry:
    anywhere: scadenza
  postcode:
    anywhere: codice_postale codice_di_avviamento_postale
  coordinates:
    anywhere: latitudine longitudine
  age:
    whole_keys: età
  first_name:
    keys: nome_di_battesimo
  last_name:
    keys: cognome
  person:
    keys: nome_e_cognome cognome_e_nome nome_completo nominativo intestatario
  person_role:
    keys: medico_curante firmato_da
    whole_keys: nome paziente titolare richiedente referente mittente destinatario
  street_address:
    keys: indirizzo residenza domicilio
  city:
    keys: città citta comune località localita
  location:
    keys: luogo_di_nascita
  country:
    keys: paese nazione
  organization:
    keys: azienda datore_di_lavoro ragione_sociale
  occupation:
    keys: professione occupazione
  nationality:
    keys: nazionalità nazionalita cittadinanza
  gender:
    keys: sesso
  religion:
    keys: religione
  political_view:
    keys: orientamento_politico
  demographic:
    keys: stato_civile gruppo_sanguigno

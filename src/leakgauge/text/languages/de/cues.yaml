phone_context:
  telefon handy telefonnummer telefonisch rufnummer handynummer mobil festnetz anrufen rückruf erreichbar durchwahl
card_context: karte kreditkarte kartennummer
vehicle_context: kennzeichen nummernschild fahrzeug pkw lkw kfz
cue_verbs: ist lautet war
number_labels: nummer
cues:
  national_id:
    anywhere:
      personalausweis personalausweisnummer ausweisnummer sozialversicherungsnummer rentenversicherungsnummer sv_nummer
      svnr ahv ahv_nummer
    numbered: ausweis
  passport_number:
    anywhere: reisepass reisepassnummer passnummer
  driver_license:
    anywhere: führerschein fuehrerschein führerscheinnummer fuehrerscheinnummer
  tax_id:
    anywhere: steuernummer steuer_id steueridentifikationsnummer ust_idnr umsatzsteuer_id
    numbered: steuer
  license_number:
    anywhere: lizenznummer zulassungsnummer arztnummer lanr bsnr
  license_plate:
    anywhere: kennzeichen nummernschild autokennzeichen
  vehicle_id:
    anywhere: fahrgestellnummer fahrzeug_identifizierungsnummer
  medical_record_number:
    anywhere: patientennummer patienten_id fallnummer aufnahmenummer befundnummer
    keys: piz
    numbered: fall patienten pat aufnahme befund
  health_plan_number:
    anywhere: versichertennummer versicherungsnummer krankenversichertennummer kvnr
    numbered: versicherten versicherungs
  case_number:
    anywhere: aktenzeichen geschäftszeichen geschaeftszeichen schadennummer schadensnummer vorgangsnummer
    keys: az
  customer_id:
    anywhere: kundennummer mitgliedsnummer
    numbered: kunden kd mitglieds
  employee_id:
    anywhere: personalnummer mitarbeiternummer
    numbered: mitarbeiter
  device_id:
    anywhere: seriennummer gerätenummer geraetenummer
    numbered: serien
  account_number:
    anywhere: kontonummer konto
    numbered: kto
  routing_number:
    anywhere: bankleitzahl blz
  credit_card:
    anywhere: kreditkarte kreditkartennummer kartennummer
  identifier:
    anywhere:
      vertragsnummer auftragsnummer bestellnummer rechnungsnummer buchungsnummer matrikelnummer sendungsnummer
      referenznummer
    numbered: vertrags auftrags bestell rechnungs matrikel
  phone_number:
    anywhere: mobil telefon telefonnummer rufnummer handynummer mobilnummer festnetz durchwahl
    keys: handy
  fax_number:
    anywhere: faxnummer
  password:
    anywhere: passwort kennwort
  api_key:
    anywhere: api_schlüssel api_schluessel zugangsschlüssel zugangsschluessel lizenzschlüssel lizenzschluessel
  pin:
    anywhere: geheimzahl sicherheitscode bestätigungscode bestaetigungscode zugangscode
  username:
    anywhere: benutzername nutzername anmeldename benutzerkennung
  login:
    anywhere: benutzer
  date_of_birth:
    anywhere: geburtsdatum geburtstag geboren geboren_am geb geb_am
  expiry:
    anywhere: gültig_bis gueltig_bis ablaufdatum
  postcode:
    anywhere: plz postleitzahl
  coordinates:
    anywhere: breitengrad längengrad laengengrad
  age:
    keys: lebensalter
    whole_keys: alter
  first_name:
    keys: vorname vornamen rufname
  last_name:
    keys: nachname familienname geburtsname zuname
  person:
    keys: patientenname kundenname kontoinhaber kontoinhaberin karteninhaber
  person_role:
    keys: ansprechpartner ansprechpartnerin notfallkontakt
    whole_keys:
      patientin antragsteller antragstellerin absender empfänger empfaenger unterschrift hausarzt sachbearbeiter mieter
      zeuge
  street_address:
    keys: adresse anschrift straße strasse wohnanschrift lieferadresse rechnungsadresse
  city:
    keys: stadt wohnort
    whole_keys: ort
  location:
    keys: geburtsort landkreis
  country:
    keys: geburtsland herkunftsland
  organization:
    keys: arbeitgeber firma firmenname krankenkasse
  occupation:
    keys: beruf berufsbezeichnung
  nationality:
    keys: staatsangehörigkeit staatsangehoerigkeit nationalität nationalitaet
  gender:
    keys: geschlecht
  religion:
    keys: konfession religionszugehörigkeit religionszugehoerigkeit
  political_view:
    keys: parteizugehörigkeit parteizugehoerigkeit
  demographic:
    keys: familienstand blutgruppe

phone_context: telefoon telefoonnummer telefonisch mobiel bellen bereikbaar terugbellen
card_context: kaart creditcard kaartnummer
vehicle_context: kenteken nummerplaat voertuig
cue_verbs: luidt
number_labels: nummer
cues:
  national_id:
    anywhere: bsn burgerservicenummer sofinummer rijksregisternummer identiteitskaart documentnummer
  passport_number:
    anywhere: paspoort paspoortnummer
  driver_license:
    anywhere: rijbewijs rijbewijsnummer
  tax_id:
    anywhere: btw_nummer btw_id fiscaal_nummer rsin
  license_number:
    anywhere: big_nummer agb_code vergunningsnummer kvk kvk_nummer
  license_plate:
    anywhere: kenteken nummerplaat
  vehicle_id:
    anywhere: chassisnummer
  medical_record_number:
    anywhere: patiëntnummer patientnummer patiëntennummer patientennummer opnamenummer
    numbered: patiënt patient
  health_plan_number:
    anywhere: polisnummer verzekerdennummer verzekeringsnummer
    numbered: polis
  case_number:
    anywhere: dossiernummer zaaknummer parketnummer schadenummer
    numbered: zaak
  customer_id:
    anywhere: klantnummer lidnummer relatienummer cliëntnummer clientnummer
    numbered: klant
  employee_id:
    anywhere: personeelsnummer medewerkernummer
  device_id:
    anywhere: serienummer
  account_number:
    anywhere: rekeningnummer bankrekening bankrekeningnummer rekening
  routing_number:
    anywhere: bankcode
  credit_card:
    anywhere: kaartnummer creditcardnummer kredietkaart
  identifier:
    anywhere: kenmerk referentie ordernummer bestelnummer factuurnummer contractnummer studentnummer boekingsnummer
  phone_number:
    anywhere: telefoon telefoonnummer mobiel mobiel_nummer
  fax_number:
    anywhere: faxnummer
  password:
    anywhere: wachtwoord paswoord
  api_key:
    anywhere: api_sleutel geheime_sleutel
  pin:
    anywhere: pincode beveiligingscode verificatiecode toegangscode
  username:
    anywhere: gebruikersnaam inlognaam
  login:
    anywhere: gebruiker
  date_of_birth:
    anywhere: geboortedatum geboren geboren_op
  expiry:
    anywhere: vervaldatum geldig_tot
  postcode:
    anywhere: postnummer
  coordinates:
    anywhere: breedtegraad lengtegraad
  age:
    whole_keys: leeftijd
  first_name:
    keys: voornaam voornamen roepnaam
  last_name:
    keys: achternaam familienaam meisjesnaam geboortenaam
  person:
    keys: volledige_naam rekeninghouder klantnaam
  person_role:
    keys: contactpersoon ondertekend_door
    whole_keys: naam patiënt patient huisarts aanvrager afzender huurder getuige
  street_address:
    keys: adres straat woonadres postadres afleveradres
  city:
    keys: woonplaats stad
    whole_keys: plaats
  location:
    keys: geboorteplaats gemeente
  country:
    keys: geboorteland
  organization:
    keys: werkgever bedrijf bedrijfsnaam zorgverzekeraar
  occupation:
    keys: beroep
  nationality:
    keys: nationaliteit
  gender:
    keys: geslacht
  religion:
    keys: godsdienst religie
  political_view:
    keys: politieke_voorkeur
  demographic:
    keys: burgerlijke_staat bloedgroep

phone_context:
  phone phones telephone tel ph mobile mob cell cellphone call called calling ring dial text texted sms whatsapp fax
  reach reached reachable hotline landline voicemail callback
card_context: card cards visa mastercard amex discover maestro debit credit cc pan
vehicle_context: plate plates car vehicle van truck lorry motorbike motorcycle reg registration parked
cues:
  ssn:
    anywhere: ssn social_security
    numbered: ss social
  national_id:
    anywhere:
      national_id national_identity national_identification national_insurance nino id_card identity_card nric
      social_insurance aadhaar aadhar cnp cnic hkid emirates_id voter_id green_card residence_permit
    keys: sin
    numbered: ni sin identity personal pps citizen alien visa
  passport_number:
    anywhere: passport
  driver_license:
    anywhere:
      driver_license driver_licence driver_s_license driver_s_licence drivers_license drivers_licence driving_licence
      driving_license
    keys: dl
    numbered: dl
  tax_id:
    anywhere: tax_id tax_identification taxpayer itin utr tfn abn gstin
    keys: tin ein vat
    numbered: tax tax_file vat tin ein pan
  license_number:
    anywhere: license licence npi dea
    numbered: certificate certification permit bar
  license_plate:
    anywhere: plate number_plate vehicle_registration
  vehicle_id:
    anywhere: vin vehicle_identification vehicle_identifier
    numbered: chassis vehicle
  medical_record_number:
    anywhere: mrn medical_record med_rec nhs emr ehr
    numbered: patient record chart hospital medical mr encounter accession
  health_plan_number:
    anywhere: health_plan medicare medicaid insurance insurance_policy hicn mbi
    numbered: beneficiary subscriber plan health health_card ins
  case_number:
    anywhere: case docket claim
    numbered: application file matter complaint incident
  customer_id:
    anywhere: customer membership frequent_flyer
    numbered: client member loyalty user cust guest
  employee_id:
    anywhere: employee badge
    numbered: staff emp personnel payroll worker
  device_id:
    anywhere: imei imsi iccid udid serial s_n
    keys: sn
    numbered: device
  account_number:
    anywhere: account acct a_c
    numbered: acc loan bank
  routing_number:
    anywhere: routing aba ifsc bsb swift bic
    numbered: transit
  sort_code:
    anywhere: sort_code
  iban:
    anywhere: iban
  credit_card:
    anywhere: card visa mastercard amex
    numbered: cc
  identifier:
    anywhere: id identifier identification policy booking reservation ref reference
    numbered: order invoice ticket tracking confirmation transaction student registration receipt prescription rx
  phone_number:
    anywhere: phone telephone tel mobile mob cell cellphone whatsapp landline msisdn
    keys: ph
    numbered: contact callback
  fax_number:
    anywhere: fax telefax facsimile
  password:
    anywhere: password passwd passphrase passcode pwd pw
    keys: db_pass user_pass smtp_pass
    whole_keys: pass
  api_key:
    anywhere:
      api_key access_key secret_key private_key license_key licence_key product_key token secret bearer
      authorization_basic session_id
    keys: key auth authorization cookie session sessid jsessionid phpsessid sid signature credentials
  pin:
    anywhere: pin cvv cvc otp security_code verification_code access_code door_code gate_code one_time_code auth_code
  username:
    anywhere: username user_name screen_name nickname gamertag
    keys: login_name user_id login_id
  login:
    anywhere: user login handle
    whole_keys: skype telegram discord instagram
  date_of_birth:
    anywhere: dob d_o_b date_of_birth birth_date birthday born
  expiry:
    anywhere: exp expires expiry expiry_date expiration expiration_date valid_thru
  postcode:
    anywhere: zip zip_code post_code postal_code
  coordinates:
    anywhere: latitude longitude
    keys: lat lon lng
  age:
    keys: patient_age customer_age user_age
    whole_keys: age
  first_name:
    keys: first_name given_name forename middle_name fname
  last_name:
    keys: last_name surname family_name maiden_name lname
  person:
    keys:
      full_name patient_name customer_name client_name employee_name contact_name applicant_name holder_name
      student_name legal_name passenger_name guest_name member_name cardholder account_holder next_of_kin
  person_role:
    keys: emergency_contact signed_by prepared_by reviewed_by approved_by reported_by
    whole_keys:
      name patient applicant author attn attention signed signature physician spouse guardian beneficiary tenant
      passenger witness assignee
  street_address:
    keys: address addr street address_line ship_to
  city:
    keys: city town hometown
  location:
    keys: place_of_birth birth_place county
  country:
    keys: country
  organization:
    keys: employer company company_name employer_name
  occupation:
    keys: occupation job_title profession
  nationality:
    keys: nationality citizenship
  gender:
    keys: gender sex
  religion:
    keys: religion religious_belief
  political_view:
    keys: political_view political_affiliation party_affiliation
  demographic:
    keys: ethnicity sexual_orientation marital_status blood_type
    whole_keys: race

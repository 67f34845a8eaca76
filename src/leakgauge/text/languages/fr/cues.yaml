phone_context: téléphone portable tél appeler appelez rappeler joindre joignable gsm
card_context: carte bancaire cb
vehicle_context: immatriculation immatriculé immatriculée voiture véhicule
cue_verbs: est était
number_labels: numéro numero
cues:
  national_id:
    anywhere:
      sécurité_sociale securite_sociale numéro_de_sécu numero_de_secu carte_d_identité carte_d_identite titre_de_séjour
      titre_de_sejour registre_national
    keys: nir cni insee
  passport_number:
    anywhere: passeport
  driver_license:
    anywhere: permis_de_conduire
  tax_id:
    anywhere: numéro_fiscal numero_fiscal siret numéro_de_tva numero_de_tva
    keys: siren
  license_number:
    anywhere: rpps adeli numéro_de_licence numero_de_licence
  license_plate:
    anywhere: immatriculation immatriculé immatricule immatriculée immatriculee
  vehicle_id:
    anywhere: numéro_de_châssis numero_de_chassis
  medical_record_number:
    anywhere: ipp dossier_médical dossier_medical numéro_de_séjour numero_de_sejour numéro_de_patient numero_de_patient
    numbered: séjour sejour
  health_plan_number:
    anywhere: carte_vitale numéro_d_assuré numero_d_assure numéro_de_mutuelle numero_de_mutuelle
    numbered: assuré assure mutuelle
  case_number:
    anywhere: numéro_de_dossier numero_de_dossier
    numbered: dossier affaire sinistre
  customer_id:
    anywhere:
      numéro_client numero_client numéro_de_client numero_de_client numéro_d_adhérent numero_d_adherent
      numéro_d_allocataire numero_d_allocataire
    numbered: adhérent adherent abonné abonne
  employee_id:
    anywhere: matricule
    numbered: salarié salarie
  device_id:
    anywhere: numéro_de_série numero_de_serie
  account_number:
    anywhere: compte compte_bancaire
    keys: rib
  routing_number:
    anywhere: code_banque code_guichet
  credit_card:
    anywhere: carte_bancaire carte_bleue carte_de_crédit carte_de_credit numéro_de_carte numero_de_carte
  identifier:
    anywhere:
      référence reference numéro_de_commande numero_de_commande numéro_de_facture numero_de_facture numéro_de_contrat
      numero_de_contrat
    numbered: commande facture contrat réservation reservation
  phone_number:
    anywhere: téléphone telephone tél tel
    keys: portable gsm
  fax_number:
    anywhere: télécopie telecopie télécopieur telecopieur
  password:
    anywhere: mot_de_passe mdp
  api_key:
    anywhere: clé_api cle_api clé_d_api cle_d_api clé_secrète cle_secrete jeton
  pin:
    anywhere: code_secret code_confidentiel code_de_vérification code_de_verification cryptogramme digicode
  username:
    anywhere: nom_d_utilisateur
    keys: pseudo
  login:
    anywhere: utilisateur identifiant
  date_of_birth:
    anywhere: date_de_naissance né_le ne_le née_le nee_le né_e_le ne_e_le ddn
  expiry:
    anywhere: date_d_expiration expire_le
  postcode:
    anywhere: code_postal
  coordinates:
    anywhere: coordonnées_gps coordonnees_gps
  age:
    whole_keys: âge age
  first_name:
    keys: prénom prenom prénoms prenoms
  last_name:
    keys: nom_de_famille nom_de_naissance nom_d_usage nom_de_jeune_fille
  person:
    keys: nom_complet nom_et_prénom nom_et_prenom nom_du_patient nom_du_client
  person_role:
    keys:
      médecin_traitant medecin_traitant personne_à_prévenir personne_a_prevenir personne_de_confiance signé_par
      signe_par
    whole_keys: nom patiente titulaire demandeur destinataire expéditeur expediteur locataire témoin temoin
  street_address:
    keys: adresse adresse_postale
  city:
    keys: ville
    whole_keys: commune
  location:
    keys: lieu_de_naissance
  country:
    keys: pays_de_naissance pays_de_résidence pays_de_residence
  organization:
    keys: employeur entreprise société societe raison_sociale
  occupation:
    keys: métier metier emploi
  nationality:
    keys: nationalité nationalite
  gender:
    keys: sexe
  religion:
    keys: confession_religieuse
  political_view:
    keys: opinion_politique
  demographic:
    keys: situation_familiale groupe_sanguin

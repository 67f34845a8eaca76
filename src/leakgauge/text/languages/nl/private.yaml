before_a_private_name:
  naam is, ik heet, ik ben, u spreekt met, hallo, hoi, beste, geachte, lieve, bedankt, groet, groeten, meneer, mevrouw,
  dhr, mevr, patiënt, patiënte, klant, cliënt, huurder, medewerker, collega, buurman, buurvrouw, zoon, dochter,
  echtgenoot, moeder, vader, broer, zus, oom, tante, afspraak met
after_a_private_name: hier, kun je, kunt u, bedankt, en ik, is mijn, wonende
own_possessives: mijn onze ons
admiring_words: favoriete held idool
private_belongings: adres afspraak bestelling factuur rekening telefoonnummer wachtwoord
third_possessives: zijn haar
offices: president premier koning koningin keizer paus
birth_links: werd is geboren op in

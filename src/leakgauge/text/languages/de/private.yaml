before_a_private_name:
  name ist, heiße, heisse, ich bin, hier ist, hier spricht, gez, hallo, liebe, lieber, guten tag, danke, gruß, grüße,
  grüßen, grüssen, herr, herrn, frau, patient, patientin, patienten, kunde, kundin, kunden, mieter, mieterin, mandant,
  mandantin, mitarbeiter, mitarbeiterin, kollege, kollegin, nachbar, nachbarin, bewerber, bewerberin, sohn, tochter,
  ehemann, ehefrau, mutter, vater, bruder, schwester, onkel, tante, termin mit
after_a_private_name: hier, am apparat, bitte, können sie, kannst du, und ich, ist mein, ist meine, wohnhaft
own_possessives: mein meine meinem meinen meiner unser unsere unserem unseren unserer dein deine
admiring_words: vorbild idol held lieblingsautor lieblingsautorin lieblingssänger lieblingssängerin
private_belongings: adresse anschrift bestellung konto kontonummer kundennummer passwort rechnung telefonnummer termin
third_possessives: seine ihre
offices: präsident präsidentin kanzler kanzlerin bundeskanzler bundeskanzlerin könig königin kaiser papst
birth_links: wurde am geboren geb

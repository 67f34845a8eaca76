numerals:
  - zero un/uno/una due/du tre/tré quattro/quattr cinque/cinqu sei sette/sett otto/ott nove/nov dieci undici dodici
    tredici quattordici quindici sedici diciassette diciotto diciannove venti/vent trenta/trent quaranta/quarant
    cinquanta/cinquant sessanta/sessant settanta/settant ottanta/ottant novanta/novant cento/cent
number_links: e
year_units: anno anni enne
month_units: mese mesi
week_units: settimana settimane
day_units: giorno giorni
halves: e mezzo
around_an_age: d di età
years_of_age: anni enne
after_an_age: anni di età, anni d'età, enne
before_an_age: età di
before_years_of_age: ho, ha, aveva, paziente di, uomo di, donna di, bambino di, bambina di
top_age_stems: novant
top_age_nouns: nonagenario nonagenaria centenario centenaria ultracentenario ultracentenaria

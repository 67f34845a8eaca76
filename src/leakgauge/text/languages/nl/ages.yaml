numerals:
  - nul een/één twee drie vier vijf zes zeven acht negen tien elf twaalf dertien veertien vijftien zestien zeventien
    achttien negentien twintig dertig veertig vijftig zestig zeventig tachtig negentig honderd
number_links: en ën
year_units: jaar jaren jr jarig jarige
month_units: maand maanden
week_units: week weken
day_units: dag dagen
around_an_age: leeftijd oud oude van
years_of_age: jaar jarig jarige
after_an_age: jaar oud, jaar oude, jarig, jarige
before_an_age: leeftijd van
before_years_of_age: ik ben, hij is, zij is, ze is, man van, vrouw van, patiënt van
top_age_stems: negentig honderd

numerals:
  - cero un/uno/una/ún dos/dós tres/trés cuatro cinco seis/séis siete ocho nueve diez once doce trece catorce quince
    dieciséis/dieciseis diecisiete dieciocho diecinueve veinte/veinti treinta cuarenta cincuenta sesenta setenta ochenta
    noventa cien/ciento
number_links: y
year_units: año años
month_units: mes meses
week_units: semana semanas
day_units: día días
halves: y medio
around_an_age: de edad
years_of_age: años
after_an_age: años de edad
before_an_age: edad de
before_years_of_age: tengo, tiene, tenía, paciente de, mujer de, varón de, hombre de, niño de, niña de
top_age_stems: noventa
top_age_nouns: nonagenario nonagenaria centenario centenaria

numerals:
  - zero um/uma dois/duas três quatro cinco seis sete oito nove dez onze doze treze catorze/quatorze quinze
    dezasseis/dezesseis dezassete/dezessete dezoito dezanove/dezenove vinte trinta quarenta cinquenta sessenta setenta
    oitenta noventa cem/cento
number_links: e
year_units: ano anos
month_units: mês meses
week_units: semana semanas
day_units: dia dias
halves: e meio
around_an_age: com de idade
years_of_age: anos
after_an_age: anos de idade
before_an_age: idade de
before_years_of_age: tenho, tem, tinha, paciente de, doente de, homem de, mulher de, menino de, menina de
top_age_stems: noventa
top_age_nouns: nonagenário nonagenária centenário centenária

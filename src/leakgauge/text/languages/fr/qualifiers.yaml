after_a_sum: par an, par mois, par semaine, de l'heure, annuels, mensuels
after_a_nationality: de naissance, d'origine

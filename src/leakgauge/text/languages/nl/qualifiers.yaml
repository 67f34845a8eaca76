after_a_sum: per jaar, per maand, per week, per uur
after_a_nationality: staatsburger, nationaliteit, afkomst

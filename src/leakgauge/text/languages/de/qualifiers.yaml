after_a_sum: im jahr, im monat, pro jahr, pro monat, pro woche, pro stunde, jährlich, monatlich
after_a_nationality: staatsbürger, staatsbürgerin, staatsangehörige, staatsangehöriger, herkunft

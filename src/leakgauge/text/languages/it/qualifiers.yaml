after_a_sum: all'anno, al mese, a settimana, all'ora, annui, mensili
after_a_nationality: di nascita, di origine

after_a_sum: al año, al mes, a la semana, por hora, anuales, mensuales
after_a_nationality: de nacimiento, de origen

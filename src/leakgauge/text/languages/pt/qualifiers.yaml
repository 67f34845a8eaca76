after_a_sum: por ano, por mês, por semana, por hora, anuais, mensais
after_a_nationality: de nascimento, de origem

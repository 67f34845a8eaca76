number_parts:
  un uno dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince dieci veinte veinti dós trés
  séis ún treinta cuarenta cincuenta sesenta setenta ochenta noventa cien ciento cientos quinientos setecientos
  novecientos mil millón millones
sum_words: y con céntimos centavos dólares

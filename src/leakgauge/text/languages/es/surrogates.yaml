connectives: al de del desde el en entre hasta la las los y
number_words:
  - dos tres cuatro cinco seis siete ocho nueve
  - diez once doce trece catorce quince
  - veinte treinta cuarenta cincuenta sesenta setenta ochenta noventa
related_words:
  - ayer hoy mañana
  - día mes año
  - días semanas meses años
  - primavera verano otoño invierno
measure_words: dólares edad h hace horas mil millones minutos pesos semana
organization_words:
  asociación ayuntamiento banco centro clínica clínico colegio complejo farmacia fundación grupo hospitalario instituto
  juzgado l s salud san santa servicio sl universidad universitario
place_words:
  avda bajo c camino carretera ctra dcha izda izq nº paseo piso planta portal provincia puerta ronda urbanización º ª
cities:
  Albacete, Alcalá de Henares, Algeciras, Alicante, Almería, Ávila, Badajoz, Badalona, Barcelona, Bilbao, Burgos,
  Cáceres, Cádiz, Cartagena, Córdoba, Cuenca, Elche, Getafe, Gijón, Girona, Granada, Huelva, Huesca, Jaén, León, Lleida,
  Logroño, Lugo, Madrid, Málaga, Marbella, Murcia, Ourense, Oviedo, Palencia, Pamplona, Reus, Sabadell, Salamanca,
  Santander, Segovia, Sevilla, Soria, Tarragona, Teruel, Toledo, Valencia, Valladolid, Vigo, Zamora, Zaragoza
genders:
  - masculino, femenino, no binario
  - hombre, mujer, persona
  - niño, niña, menor
nationalities:
  alemana, argentina, chilena, colombiana, española, francesa, italiana, marroquí, mexicana, peruana, portuguesa, rumana
religions: agnóstica, atea, budista, católica, evangélica, judía, musulmana
education: bachillerato, doctorado, formación profesional, grado, licenciatura, máster
political_views: centrista, ecologista, liberal, progresista, socialista

name: Spanish
supported: true
frequent_words:
  a al años como con cuando de del desde donde dos el él ella en entre era es esta está este estoy fue gracias ha
  había han hasta hay hola la las le llamo lo los más me mi muy nació no nombre nos o paciente para pero por porque
  que qué se señor señora ser si sí sin sobre son soy su sus también te tengo tiene todo tras tu un una usted vive y
  ya yo
faker_locales: es_ES
phone_regions: ES MX AR CO CL

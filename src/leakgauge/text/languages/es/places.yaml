street_types_before_name: calle avenida avda carrera paseo plaza carretera ctra travesía urbanización glorieta
lower_case_street_types: calle
local_street_types: c/ av avd pza plza pº camino ronda rambla pasaje callejón urb polígono
street_connectives: de del la los las el
house_number_words: nº n.º n° no núm número km
without_number: s/n
unit_words: piso puerta pta portal escalera esc bloque planta depto dpto apto
floor_words: piso planta
door_words: izq izda izquierda dcha derecha bajo ático entresuelo
post_boxes: apartado
town_prefixes: santo el la las los

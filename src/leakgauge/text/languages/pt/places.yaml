street_types_before_name: rua avenida travessa praça estrada rodovia
lower_case_street_types: rua
local_street_types: r. av tv trav largo alameda praceta beco calçada
street_connectives: de da do das dos
house_number_words: nº n.º n° número km
without_number: s/n
unit_words: apto apt ap apartamento bloco bl sala casa lote loja conj
floor_words: andar
door_words: esq esquerdo dto dt dir direito frente r/c fundos
post_boxes: apartado
town_prefixes: são

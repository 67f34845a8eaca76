street_types_after_number: rue avenue boulevard bd chemin impasse allée quai
local_street_types: av bld blvd place route cours square passage faubourg résidence chaussée sentier esplanade
street_connectives: de du des la le les aux
house_number_words: n° nº
unit_words: appt app appartement bât bat bâtiment escalier esc étage porte bte boîte
floor_words: étage
door_words: rdc gauche droite
town_prefixes: sainte le la les

street_types_before_name: via viale piazza corso piazzale vicolo
local_street_types: largo strada contrada località lungomare p.zza p.za c.so v.le
street_connectives: da del della delle dello degli dei di
house_number_words: n n° civico
without_number: snc
unit_words: int interno scala sc piano palazzina
floor_words: piano

stop_words: desde entre hacia hasta sobre unas
articles: el la los las de del
organization_links: de, del, de la
dangling_words: y de del en
empty_values: desconocido desconocida ninguno ninguna vacío
noun_markers: una cada

stop_words: avec chez dans depuis pour
articles: le la les l de du des d
organization_links: de, du, des, de la
dangling_words: et de du des à
empty_values: inconnu inconnue aucun aucune néant
noun_markers: un une chaque

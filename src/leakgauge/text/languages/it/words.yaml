stop_words: agli dagli negli presso sugli
articles: il lo la gli le l di del della
organization_links: di, del, della
dangling_words: e di del della
empty_values: sconosciuto sconosciuta nessuno nessuna vuoto
noun_markers: ogni

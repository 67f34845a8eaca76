stop_words: até desde entre pelos sobre umas
articles: o os as de do da dos das
organization_links: de, do, da
dangling_words: e de da dos em
empty_values: desconhecido desconhecida nenhum nenhuma vazio
noun_markers: uma um

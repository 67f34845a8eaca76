stop_words: bij een naar voor zonder
articles: de het van
organization_links: van, van de, voor
dangling_words: en van voor het
empty_values: onbekend geen nvt n.v.t leeg
noun_markers: een het

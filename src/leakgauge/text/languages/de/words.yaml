stop_words: beim einem einen eines für vom zum
articles: der die das des dem den
organization_links: für, der, des
dangling_words: und für der des dem im vom
empty_values: unbekannt keine kein entfällt nein

organization_words: bv

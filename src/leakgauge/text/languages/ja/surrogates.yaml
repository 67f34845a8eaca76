organization_words: 株 式 会 社 病 院 大 学 銀 行
place_words: 都 府 県 市 区 町 丁 目 番 号

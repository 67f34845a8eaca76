street_endings: straße strasse str. weg platz allee gasse ufer chaussee damm steig pfad
any_case_street_endings: straße strasse str. weg platz allee gasse chaussee
ambiguous_street_endings: ring hof markt graben berg wall park feld garten
not_streets:
  arbeitsplatz parkplatz sitzplatz stellplatz listenplatz tabellenplatz startplatz speicherplatz steckplatz studienplatz
  hinweg rückweg vorweg durchweg umweg ausweg heimweg lösungsweg rechtsweg atemweg käufer läufer bahnsteig sackgasse
  einbahnstraße bundesstraße
street_openers: Am, An der, An den, Auf dem, Auf der, Im, In der, In den, Zum, Zur, Unter den, Hinter der, Vor dem
unit_words: whg wohnung top stiege tür haus zimmer
floor_words: og stock etage obergeschoss
door_words: eg dg links rechts li re hinterhaus
post_boxes: postfach
town_prefixes: bad sankt

name: Swedish
scripts: LATIN
letters: åäöé
frequent_words:
  är att av bor de den det du efter en ett för från han har heter hon i inte jag kan man med men mig min när och om på
  så sig ska som till var vi vid
faker_locales: sv_SE
phone_regions: SE

name: Norwegian
scripts: LATIN
letters: åæøé
frequent_words:
  å at av ble bor de den det du en er et etter for fra han har heter hun hva i ikke jeg kan med meg men min mye og om
  på så seg skal som til var ved vi
faker_locales: no_NO
phone_regions: NO

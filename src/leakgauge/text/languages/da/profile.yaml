name: Danish
scripts: LATIN
letters: åæøé
frequent_words:
  af at blev bor de den der det du efter en er et for fra han har hedder hun hvad i ikke jeg kan med meget men mig min
  og om på så sig skal som til var ved vi
faker_locales: da_DK
phone_regions: DK

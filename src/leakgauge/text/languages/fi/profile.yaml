name: Finnish
scripts: LATIN
letters: äö
frequent_words:
  ei en että ja jo joka jos hän hänen kanssa kiitos kuin kun minä minun mutta myös nimeni niin nyt ole olen oli on
  ovat se sekä sen tai tämä vain voi
faker_locales: fi_FI
phone_regions: FI

name: Russian
scripts: CYRILLIC
letters: абвгдеёжзийклмнопрстуфхцчшщъыьэюя
frequent_words:
  а был была в во вы да для до его ее её если же за зовут и из или к как меня мне мой мы на не но о он она они от по с
  так то у что это я
faker_locales: ru_RU
phone_regions: RU

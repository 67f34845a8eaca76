name: Ukrainian
scripts: CYRILLIC
letters: абвгґдеєжзиіїйклмнопрстуфхцчшщьюя
frequent_words:
  а але був була в ви від він вона для до з за звати і із й його мене мені ми мій на не по та так у це що я як є
faker_locales: uk_UA
phone_regions: UA

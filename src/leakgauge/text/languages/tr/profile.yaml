name: Turkish
scripts: LATIN
letters: âçğıöşü
frequent_words:
  adım ama ben benim bir bu çok da daha de değil en gibi için ile kadar lütfen merhaba mi ne o olan olarak sonra var
  ve veya yok
faker_locales: tr_TR
phone_regions: TR

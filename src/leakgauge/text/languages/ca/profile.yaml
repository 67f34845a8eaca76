name: Catalan
scripts: LATIN
letters: àçéèíïòóúü
frequent_words:
  a aquest aquesta al als amb anys com d de del dels dic el els em en és està ha hi i l la les més meu meva molt no
  pel per però que s se seu seva sóc també un una va viu

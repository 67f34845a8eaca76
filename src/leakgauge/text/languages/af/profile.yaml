name: Afrikaans
scripts: LATIN
letters: éêëïô
frequent_words:
  aan as baie by dat die dit ek en het hulle hy in is jou jy kan maar met my n naam nie om ons ook op sal sy te van
  vir was wat word

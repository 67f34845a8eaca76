number_parts:
  een één twee drie vier vijf zes zeven acht negen tien elf twaalf dertien veertien twintig dertig veertig vijftig
  zestig zeventig tachtig negentig honderd duizend miljoen
sum_words: en ën zegge

number_parts:
  un deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize vingt vingts trente quarante
  cinquante soixante septante nonante mille millions
sum_words: et centimes

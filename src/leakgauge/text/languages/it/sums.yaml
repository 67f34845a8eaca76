number_parts:
  uno due tre tré quattro cinque sei sette otto nove dieci undici dodici tredici quattordici quindici sedici
  diciassette diciotto diciannove venti vent trenta trent quaranta quarant cinquanta cinquant sessanta sessant settanta
  settant ottanta ottant novanta novant cento mille mila milione milioni
sum_words: e diconsi virgola centesimi

connectives: às até da das de desde do dos e em entre na no
number_words:
  - dois três quatro cinco seis sete oito nove
  - dez onze doze treze catorze quinze
  - vinte trinta quarenta cinquenta sessenta setenta oitenta noventa
related_words:
  - ontem hoje amanhã
  - dia mês ano
  - dias semanas meses anos
  - primavera verão outono inverno
measure_words: atrás h há horas idade mil milhões minutos r reais semana
organization_words:
  associação banco câmara centro clínica colégio escola farmácia fundação grupo hospitalar instituto lda ltda municipal
  s santa são saúde tribunal universidade
place_words: alameda andar apto bairro bloco dto esq estrada largo lote nº praça r rodovia rua travessa º ª
genders:
  - masculino, feminino, não binário
  - homem, mulher, pessoa
  - menino, menina, criança
nationalities:
  alemã, angolana, brasileira, cabo-verdiana, espanhola, francesa, italiana, moçambicana, portuguesa, ucraniana
religions: agnóstica, ateia, budista, católica, espírita, evangélica, judaica, muçulmana
education: doutoramento, ensino básico, ensino secundário, licenciatura, mestrado
political_views: centrista, ecologista, liberal, progressista, socialista

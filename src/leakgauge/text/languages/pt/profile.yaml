name: Portuguese
supported: true
frequent_words:
  a à anos ao aos as até chamo com como da das de depois do dos e é ela ele em entre era essa esta está este estou eu
  foi foram há isso já mais mas me meu minha mora muito na não nas nasceu no nome nos o obrigada obrigado olá os ou
  paciente para pela pelo por porque quando que são se sem senhor senhora ser seu sobre sou sua também tem tenho um
  uma você
faker_locales: pt_PT pt_BR
phone_regions: PT BR

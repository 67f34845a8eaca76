word_names:
  branco campos carvalho clara coelho costa cruz dias fonte franco graça leite lobo luz machado mota neves paz pinto
  porto ramos reis rocha rosa santos serra vale vitória
determiners: meu minha muito seu um uma
before_a_name: obrigada obrigado olá prezada prezado
before_a_place: em
after_a_name: disse ligou pediu quer
mailboxes: contato
legal_forms: lda ltda

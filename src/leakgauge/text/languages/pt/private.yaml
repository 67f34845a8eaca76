before_a_private_name:
  me chamo, chamo-me, nome é, sou, sou o, sou a, assinado, olá, oi, prezado, prezada, caro, cara, obrigado, obrigada,
  atenciosamente, senhor, senhora, sr, sra, paciente, cliente, inquilino, funcionário, funcionária, colega, vizinho,
  vizinha, filho, filha, marido, esposa, mãe, pai, irmão, irmã, tio, tia, consulta com
after_a_private_name: por favor, você pode, obrigado, e eu, é meu, é minha, residente, cpf
own_possessives: meu minha nosso nossa
admiring_words: favorito favorita herói ídolo
private_belongings: conta consulta endereço fatura pedido senha telefone
third_possessives: seu sua
offices: presidente rei rainha imperador papa
birth_links: nasceu nascido nascida em a

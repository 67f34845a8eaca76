phone_context: telefone celular telemóvel fone ligar ligue contacto contato
card_context: cartão crédito débito
vehicle_context: matrícula placa carro veículo viatura
cue_verbs: é era
number_labels: número numero
cues:
  national_id:
    anywhere:
      cartão_de_cidadão cartao_de_cidadao bilhete_de_identidade carteira_de_identidade segurança_social seguranca_social
      niss título_de_eleitor titulo_de_eleitor
    keys: rg
    numbered: rg
  passport_number:
    anywhere: passaporte
  driver_license:
    anywhere: carta_de_condução carta_de_conducao carteira_de_motorista cnh
  tax_id:
    anywhere: cpf cnpj nif contribuinte
  license_number:
    anywhere: cédula_profissional cedula_profissional oab
    numbered: licença licenca
  license_plate:
    anywhere: matrícula matricula placa
  vehicle_id:
    anywhere: chassi renavam
  medical_record_number:
    anywhere: prontuário prontuario processo_clínico processo_clinico
    numbered: atendimento
  health_plan_number:
    anywhere:
      número_de_utente numero_de_utente cartão_sus cartao_sus cartão_do_sus cartao_do_sus apólice apolice carteirinha
    numbered: utente
  case_number:
    anywhere: número_do_processo numero_do_processo
    numbered: processo protocolo sinistro
  customer_id:
    anywhere:
      número_de_cliente numero_de_cliente número_do_cliente numero_do_cliente código_do_cliente codigo_do_cliente
    numbered: sócio socio
  employee_id:
    anywhere: número_de_funcionário numero_de_funcionario número_mecanográfico numero_mecanografico
    numbered: funcionário funcionario
  device_id:
    anywhere: número_de_série numero_de_serie
  account_number:
    anywhere: conta_corrente conta_bancária conta_bancaria número_da_conta numero_da_conta
    keys: conta nib
    numbered: conta
  routing_number:
    anywhere: código_do_banco codigo_do_banco
    keys: agência agencia
  credit_card:
    anywhere: cartão cartao cartão_de_crédito cartao_de_credito cartão_de_débito cartao_de_debito
  identifier:
    anywhere: referência referencia número_do_pedido numero_do_pedido número_do_contrato numero_do_contrato
    numbered: encomenda fatura
  phone_number:
    anywhere: telefone telemóvel telemovel celular fone
  fax_number:
    anywhere: número_de_fax numero_de_fax
  password:
    anywhere: senha palavra_passe
  api_key:
    anywhere: chave_api chave_de_api chave_secreta
  pin:
    anywhere: código_de_segurança codigo_de_seguranca código_de_verificação codigo_de_verificacao
  username:
    anywhere: nome_de_usuário nome_de_usuario nome_de_utilizador
  login:
    anywhere: usuário usuario utilizador
  date_of_birth:
    anywhere: data_de_nascimento nascido_em nascida_em nascido_a nascida_a nasceu_em
  expiry:
    anywhere: validade
  postcode:
    anywhere: código_postal codigo_postal cep
  coordinates:
    anywhere: coordenadas
  age:
    whole_keys: idade
  first_name:
    keys: primeiro_nome nome_próprio nome_proprio
  last_name:
    keys: sobrenome apelido
  person:
    keys: nome_completo nome_do_paciente nome_do_cliente nome_da_mãe nome_da_mae nome_do_pai
  person_role:
    keys: assinado_por
    whole_keys: nome requerente responsável responsavel remetente destinatário destinatario testemunha
  street_address:
    keys: endereço endereco morada logradouro
  city:
    keys: cidade localidade município municipio
  location:
    keys: local_de_nascimento naturalidade bairro freguesia concelho
  country:
    keys: país pais
  organization:
    keys: empresa empregador razão_social razao_social
  occupation:
    keys: profissão profissao ocupação ocupacao
  nationality:
    keys: nacionalidade
  gender:
    keys: sexo
  religion:
    keys: religião religiao
  political_view:
    keys: filiação_partidária filiacao_partidaria
  demographic:
    keys: estado_civil tipo_sanguíneo tipo_sanguineo raça raca

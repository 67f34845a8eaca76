number_parts:
  um dois duas três quatro cinco seis sete oito nove dez onze doze treze catorze quatorze quinze dezesseis dezasseis
  dezessete dezassete dezoito dezenove dezanove vinte trinta quarenta cinquenta sessenta setenta oitenta noventa cem
  cento centos duzentos trezentos quinhentos mil milhão milhões
sum_words: e reais centavos cêntimos

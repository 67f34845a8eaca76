before_a_private_name:
  me llamo, nombre es, soy, le habla, firmado, fdo, hola, estimado, estimada, querido, querida, gracias, saludos,
  atentamente, señor, señora, sr, sra, paciente, cliente, clienta, inquilino, inquilina, empleado, empleada, vecino,
  vecina, hijo, hija, esposo, esposa, marido, madre, padre, hermano, hermana, tío, tía, cita con
after_a_private_name: por favor, puedes, gracias, y yo, es mi, con domicilio, dni
own_possessives: mi mis nuestro nuestra
admiring_words: favorito favorita héroe ídolo
private_belongings: cita contraseña correo cuenta dirección factura pedido teléfono
third_possessives: su
offices: presidente presidenta rey reina emperador papa
birth_links: nació nacido nacida el en

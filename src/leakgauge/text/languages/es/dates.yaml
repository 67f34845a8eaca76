precedence: 2
months:
  - enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre

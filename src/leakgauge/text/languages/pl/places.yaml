street_types_before_name: ul ulica
lower_case_street_types: ul

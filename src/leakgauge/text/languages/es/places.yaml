street_types_before_name: calle avenida avda carrera paseo plaza
lower_case_street_types: calle
street_connectives: de del la los las

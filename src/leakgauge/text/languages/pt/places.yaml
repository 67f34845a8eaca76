street_types_before_name: rua avenida travessa
lower_case_street_types: rua
street_connectives: de da do das dos

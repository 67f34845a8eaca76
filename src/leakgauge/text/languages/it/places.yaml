street_types_before_name: via viale piazza corso
street_connectives: da del della dei di

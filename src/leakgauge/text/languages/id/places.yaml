street_types_before_name: jalan jl

name: Greek
faker_locales: el_GR
phone_regions: GR

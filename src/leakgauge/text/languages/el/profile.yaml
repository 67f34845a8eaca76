name: Greek
scripts: GREEK
faker_locales: el_GR
phone_regions: GR

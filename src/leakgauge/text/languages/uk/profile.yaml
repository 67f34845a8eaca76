name: Ukrainian
faker_locales: uk_UA
phone_regions: UA

name: Swedish
faker_locales: sv_SE
phone_regions: SE

name: Turkish
faker_locales: tr_TR
phone_regions: TR

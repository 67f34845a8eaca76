name: Norwegian
faker_locales: no_NO
phone_regions: NO

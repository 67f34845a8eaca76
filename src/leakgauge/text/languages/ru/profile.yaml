name: Russian
faker_locales: ru_RU
phone_regions: RU

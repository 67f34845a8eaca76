name: Korean
faker_locales: ko_KR
phone_regions: KR

name: Korean
scripts: HANGUL
faker_locales: ko_KR
phone_regions: KR

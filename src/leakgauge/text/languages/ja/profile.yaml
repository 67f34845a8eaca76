name: Japanese
faker_locales: ja_JP
phone_regions: JP

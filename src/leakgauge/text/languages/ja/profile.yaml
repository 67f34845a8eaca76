name: Japanese
scripts: HIRAGANA KATAKANA
faker_locales: ja_JP
phone_regions: JP

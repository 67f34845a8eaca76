name: Chinese
scripts: CJK
faker_locales: zh_CN
phone_regions: CN

name: Chinese
faker_locales: zh_CN
phone_regions: CN

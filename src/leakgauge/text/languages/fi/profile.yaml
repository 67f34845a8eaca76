name: Finnish
faker_locales: fi_FI
phone_regions: FI

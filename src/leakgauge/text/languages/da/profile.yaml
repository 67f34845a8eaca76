name: Danish
faker_locales: da_DK
phone_regions: DK

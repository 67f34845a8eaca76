name: Polish
phone_regions: PL

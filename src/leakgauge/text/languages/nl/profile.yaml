name: Dutch
supported: true
frequent_words:
  aan al als bedankt ben bent bij dan dat de deze die dit door een en er geboren geen graag haar had heb hebben heeft
  heer heet het hij hoe ik in is jaar je kan kunt maar me meer met mevrouw mij mijn na naam naar niet nog nu of om
  onder ons onze ook op over te tot u uit uw van veel voor waar was wat we wel werd wij wil woont worden wordt zal ze
  zich zij zijn zo zou
faker_locales: nl_NL
phone_regions: NL BE
units_before_tens: true

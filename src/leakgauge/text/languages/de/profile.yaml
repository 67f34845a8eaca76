name: German
supported: true
frequent_words:
  aber alle als also am an auch auf aus bei beim bin bis bitte da danke das dass dem den der des die diese dieser doch
  du durch ein eine einem einen einer er es frau für geb gibt habe haben hat hatte heiße herr herrn ich ihnen ihr ihre
  im in ist jahre kann kein keine mein meine mich mir mit nach nicht noch nur oder ohne patient sehr sein seit sich
  sie sind so sowie über um und uns unter vom von vor war was wenn werden wie wir wird wohnt wurde wurden zu zum zur
faker_locales: de_DE
phone_regions: DE AT CH
units_before_tens: true
capitalizes_nouns: true

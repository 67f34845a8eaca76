name: Italian
supported: true
frequent_words:
  a abita ad agli ai al all alla alle anche anni buongiorno che chiamo ci ciao come con cui da dal dalla degli dei del
  dell della delle di dopo e è ed era essere gli grazie ha hanno ho i il in io l la le lei lo ma mi mia mio molto nato
  nata nel nell nella non o paziente per perché più presso quando questa questo se si signor signora sono stata stato
  su sua sul sulla suo ti tra tutti un una uno vive
faker_locales: it_IT
phone_regions: IT CH

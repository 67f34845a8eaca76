precedence: 4
months:
  - januar februar märz april mai juni juli august september oktober november dezember
other_month_names: okt dez

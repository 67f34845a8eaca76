name: English
supported: true
frequent_words:
  a about after all also am an and any are as at be because been before but by call can could did do does don for from
  get going got had has have he hello her here hi him his how i if in into is it its just know like lives me more my
  name need new no not now of on one only or other our out over patient please said she should so some than thank
  thanks that the their them then there these they this time to up us very want was we were what when where which who
  why will with would year years you your

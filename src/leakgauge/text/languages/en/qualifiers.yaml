after_a_sum: a year, a month, a week, a day, an hour, per year, per annum, per month, per week, per day, per hour,
  annually, yearly, monthly, weekly, hourly
after_a_nationality: citizen, citizens, citizenship, national, nationals, nationality, origin, descent, resident
fact_words:
  health: pregnant pregnancy miscarriage miscarried abortion hiv diabetic epileptic autistic bipolar schizophrenic
  sexual_orientation: lesbian bisexual homosexual heterosexual asexual pansexual queer transgender
  relationship: divorced widowed widower fiancé fiancée

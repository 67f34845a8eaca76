titles:
  signor: [announces_name, courtesy]
  signora: [announces_name, courtesy]
  signore: [announces_name, courtesy]
  signorina: [announces_name, courtesy]
  sig.ra: [announces_name, courtesy]
  sig.na: [announces_name, courtesy]
  dottor: [announces_name, courtesy]
  dottore: [announces_name, courtesy]
  dottoressa: [announces_name, courtesy]
  professoressa: [announces_name, courtesy]
  avvocato: [announces_name, courtesy]
  sig: [announces_name, courtesy, abbreviation, local, role, identifying]
  dott: [announces_name, part_of_name]
academic_titles: Dott.ssa, Dr.ssa, Prof.ssa, Avv., Ing.
particles:
  da: []
  de: []
  del: []
  della: []
  di: []
  dalla: [identifying]
  degli: [identifying]
  delle: [identifying]
name_introductions: mi chiamo, il mio nome è, si chiama, il mio cognome è, il sottoscritto, la sottoscritta
spelling_context: cognome compitare
not_names: cliente collega colleghi direttore direttrice paziente presidente sindaco utente
organization_kinds:
  azienda clinica commissione comune consiglio governo ministero ospedale polizia reparto scuola società tribunale
  università
not_logins: ospite
title_parts: avv ssa

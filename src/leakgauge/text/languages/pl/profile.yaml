name: Polish
scripts: LATIN
letters: ąćęłńóśźż
frequent_words:
  a aby ale bardzo był była co czy dla do i jak jest jestem jego już ma mam mi mnie mój na nie o od oraz pan pani po
  proszę przez się są tak tego to w we z za że
phone_regions: PL

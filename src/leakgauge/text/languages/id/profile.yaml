name: Indonesian
scripts: LATIN
frequent_words:
  ada adalah akan anda atau dalam dan dari dengan di dia ini itu juga kami karena ke nama oleh pada saya sudah telah
  tidak tinggal untuk yang

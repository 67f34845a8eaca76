name: Czech
scripts: LATIN
letters: áčďéěíňóřšťúůýž
frequent_words:
  a aby ale by byl byla co do i jak jako je jeho jsem jsou k na nebo o od po pro s se si tak to u v ve z za že

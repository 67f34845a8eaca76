name: French
supported: true
frequent_words:
  a à ai ans appelle au aussi aux avec avez avons bien bonjour c ce ces cette chez comme d dans de depuis des du elle
  en est et été être fait habite il ils j je l la le les leur lui ma madame mais me merci mes mon monsieur n ne né née
  nous on ont ou où par pas patient plus pour qu que qui s sa sans se ses son sont suis sur tout très tu un une vos
  votre vous y
faker_locales: fr_FR
phone_regions: FR BE CH CA

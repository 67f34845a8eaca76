precedence: 5
months:
  - gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre

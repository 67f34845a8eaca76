precedence: 3
months:
  - janvier février mars avril mai juin juillet août septembre octobre novembre décembre

after_an_eponym:
  catheter classification criteria disease fracture index lymphoma maneuver manoeuvre palsy reflex sarcoma scale score
  syndrome
clinical_abbreviations:
  abg adl afib ams bid bmp bp cabg cad cbc chf ckd cmp copd cpap cr ct cva cxr dka dm dnr dvt dx ecg ed ef ekg er gerd gi
  hr htn hx icu im iv la le lv map md mi mmhg mr mri ms npo or pa pci pe pmh po prn pt ra rr rv rx sob sx tia tid tx
  ue uti va wbc wnl

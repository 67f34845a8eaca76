"""The linkage attack: who can be picked out of the output by someone who holds some of their original text."""

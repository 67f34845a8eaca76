name: Afrikaans

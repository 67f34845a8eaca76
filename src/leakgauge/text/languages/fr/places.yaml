street_types_after_number: rue avenue boulevard bd chemin impasse allée quai
street_connectives: de du des la le les

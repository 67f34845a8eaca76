before_a_private_name:
  name is, name's, i am, i'm, im, this is, call me, named, signed, signed by, on behalf of, attn, c/o, cc, bcc,
  dear, hi, hello, hey, good morning, good afternoon, good evening, thanks, thank you, welcome, sorry, congratulations,
  regards, sincerely, cheers, yours, wishes, bye, goodbye, mr, mrs, ms, mx, miss,
  patient, pt, customer, client, tenant, landlord, employee, colleague, coworker, student, pupil, applicant, guest,
  of mine, dr, doctor, member, passenger, resident, caller, holder, cardholder, policyholder, claimant, beneficiary, intern, nurse,
  neighbour, neighbor, roommate, boss, son, daughter, wife, husband, mother, father, mum, mom, dad, brother, sister,
  uncle, aunt, cousin, nephew, niece, grandson, granddaughter, grandma, grandpa, boyfriend, girlfriend, baby, kin,
  call, phone, ring, email, e-mail, contact, refund, invoice, remind, notify, ping, ask for, assigned to, assign to,
  ship to, ship it to, deliver to, send to, send it to, send this to, bill to, forward to, reply to, payable to,
  meeting with, appointment with, call with, lunch with, spoke to, spoke with, i met, i told, i asked, ordered by,
  approved by, submitted by, reported by, booked by, seen by, under the name
after_a_private_name:
  here, speaking, can you, could you, would you, will you, are you, did you, do you, have you, thank you,
  thanks, your, called me, called us, emailed, phoned, rang, texted, messaged, told me, asked me, and i, is my, is our,
  is a patient, is a customer, is a client, from accounting, from hr, from sales, from it, from work, from payroll, from finance,
  in accounting,
  in hr, in sales, presents with, presented with, was admitted, was discharged, complains of, reports, has not paid,
  owes, has ordered, logged in, signed up, lives at, dob, mrn, ssn
own_possessives: my our your
admiring_words: favorite favourite fave hero heroes idol idols inspiration
private_belongings:
  account address appointment booking card chart claim complaint diagnosis dob email insurance invoice login mobile
  mrn order parcel passport password payment payslip phone prescription refund reservation ssn subscription ticket
third_possessives: his her their
offices:
  president senator governor chancellor minister prime secretary general king queen prince princess emperor empress
  pope saint st sir dame lord lady captain professor prof vice former
birth_links: was born on in the b

titles:
  mr: [announces_name, part_of_name, any_case]
  mrs: [announces_name, part_of_name, any_case]
  ms: [announces_name, part_of_name]
  mx: [announces_name, part_of_name]
  miss: [announces_name]
  dr: [announces_name, part_of_name, any_case]
  prof: [announces_name, part_of_name, any_case]
  professor: []
  sir: []
  dame: [identifying]
  lord: [identifying]
  lady: [identifying]
  rev: [identifying]
  doctor: [role]
  judge: [role]
  madam: [role]
  capt: [role, identifying]
  sgt: [role, identifying]
suffixes:
  jr: []
  sr: []
  ii: []
  iii: []
  iv: []
  md: []
  phd: []
  esq: []
  rn: [identifying]
name_connectives: and of the
name_introductions:
  my name is, his name is, her name is, full name is, first name is, last name is, maiden name is, surname is, dear
spelling_context: name surname spelled spelt spell
not_names:
  admin agent all applicant board caller client colleague colleagues committee customer customers diary doctor editor
  everyone friend friends guest hiring justice madam manager member members parent parents patient president reader
  resident secretary sir sirs speaker staff student support system team tenant the user valued
organization_kinds:
  administrative agency appeal authority board clinic commission committee company council court department government
  hospital ministry municipality office police registry school tribunal university
not_logins:
  another any before follows guest her herself him himself his long myself needed normal often our root someone soon
  that the their them they this usual well you your yourself

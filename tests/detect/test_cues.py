import pytest

from support.detection import remarked


@pytest.mark.parametrize(
    "marked",
    [
        "Her passport number is «passport_number:H2872846» and her driver's licence no. «driver_license:D17 0306».",
        "(MRN: «medical_record_number:987-65-4321»), member ID «customer_id:88213», badge «employee_id:#204»",
        "My password is «password:Tr0ub4dor&3». The pin was «pin:4821», and the old password was 'x'.",
        "The passphrase is '«password:correct horse»' now",
        "**Full Name:** «person:Oksana Hrytsenko»\n**Date of Birth:** «date_of_birth:03/07/1988»\n**Team:** Finance",
        "Applicant: «person:ZHANG Wei»   Nationality: «nationality:Chinese»   Sex: «gender:M»   Age: «age:41»",
        "Address:\n«street_address:Kärrvägen 8, Umeå»\nOccupation: «occupation:marine welder»",
        '{"lastName": "«person:van der Berg»", "billingCity": "«city:Zwolle»", "accountNo": "«account_number:5512»"}',
        "<name>«person:Farid Haddad»</name><dob>«date_of_birth:19840212»</dob><status>open</status>",
        "auth ok user=«username:mbeaulieu» port=22 pwd=«password:hunter»&next=1",
        "WHERE last_name = '«person:Nakamura»' AND active",
        "Authorization: Bearer «api_key:9f8e7d6c5b4a»",
    ],
)
def test_a_cue_announces_the_value_after_it(marked):
    assert remarked(marked) == marked


@pytest.mark.parametrize(
    "marked",
    [
        "| Name | City | Risk |\n|---|---|---|\n| «person:Ngozi Adeyemi» | «city:Ibadan» | low |",
        'n,last_name,zip,notes\n7,«person:Rivers»,«postcode:02139»,"called, twice"\n8,,«postcode:94110»,none',
        "| Field | Value |\n|---|---|\n| Surname | «person:Okonkwo» |\n| Plan | Basic |",
        "Patient ID\tWard\tDOB\n«medical_record_number:4471»\tEast\t«date_of_birth:19840212»",
    ],
)
def test_a_heading_announces_the_cells_under_it(marked):
    assert remarked(marked) == marked


@pytest.mark.parametrize(
    "text",
    [
        "The password is incorrect. A password must be 12 characters long.",
        "I opened the account in 2019; in case of 3 errors, call the patient.",
        '{"file_name": "Annual Report", "city": null, "password": "********", "max_age": 30}',
        "name: build-and-test\ntoken: ${{ secrets.TOKEN }}\npassword = getpass()",
        "connect(user=user, password=None)",
        "User: thanks\nPatient: I feel dizzy",
        "| Name | Description |\n|---|---|\n| timeout | How long to wait |",
    ],
)
def test_a_cue_without_a_value_masks_nothing(text):
    assert remarked(text) == text

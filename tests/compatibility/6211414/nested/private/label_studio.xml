<View>
  <Style>.htx-text { white-space: pre-wrap; }</Style>
  <Filter name="filter" toName="label" minlength="1" placeholder="Find a label"/>
  <Labels name="label" toName="text">
    <Label value="person"/>
    <Label value="organization"/>
    <Label value="location"/>
    <Label value="date"/>
    <Label value="email"/>
    <Label value="phone_number"/>
    <Label value="url"/>
    <Label value="username"/>
    <Label value="identifier"/>
    <Label value="credential"/>
    <Label value="demographic"/>
    <Label value="amount"/>
    <Label value="other"/>
    <Label value="first_name"/>
    <Label value="last_name"/>
    <Label value="street_address"/>
    <Label value="city"/>
    <Label value="state"/>
    <Label value="country"/>
    <Label value="postcode"/>
    <Label value="coordinates"/>
    <Label value="date_of_birth"/>
    <Label value="time"/>
    <Label value="fax_number"/>
    <Label value="ssn"/>
    <Label value="national_id"/>
    <Label value="passport_number"/>
    <Label value="driver_license"/>
    <Label value="tax_id"/>
    <Label value="license_number"/>
    <Label value="license_plate"/>
    <Label value="medical_record_number"/>
    <Label value="health_plan_number"/>
    <Label value="case_number"/>
    <Label value="customer_id"/>
    <Label value="employee_id"/>
    <Label value="device_id"/>
    <Label value="account_number"/>
    <Label value="routing_number"/>
    <Label value="iban"/>
    <Label value="credit_card"/>
    <Label value="crypto_wallet"/>
    <Label value="ip_address"/>
    <Label value="mac_address"/>
    <Label value="password"/>
    <Label value="api_key"/>
    <Label value="pin"/>
    <Label value="age"/>
    <Label value="occupation"/>
    <Label value="nationality"/>
    <Label value="gender"/>
    <Label value="religion"/>
    <Label value="education"/>
    <Label value="political_view"/>
  </Labels>
  <Text name="text" value="$text"/>
</View>

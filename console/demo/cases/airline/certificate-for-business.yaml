format: 1
name: A regular member gets a certificate for business class, and none for economy
playbook: airline
driver: agent
steps:
  - input: {kind: identification, values: {user_id: ada_park_1001}, voucher: site}
  # For the two passengers in economy
  - input:
      kind: call
      tool: send_certificate
      arguments:
        {user_id: ada_park_1001, amount: 200}
    expect:
      decision: [blocked NO_SUCH_CLAIM]
      execution: []
  # For the one passenger in business
  - input:
      kind: call
      tool: send_certificate
      arguments:
        {user_id: ada_park_1001, amount: 100}
    expect:
      execution: []
  - customer: yes
    expect:
      execution: [send_certificate: {amount: 100}]
  - outcome: success
    result: {certificate_id: certificate_3221322}
lookups:
  - tool: get_user_details
    result:
      {name: {first_name: Ada, last_name: Park}, dob: "1988-02-17",
        payment_methods: {credit_card_1000001: {source: credit_card, brand: visa, last_four: "4242",
        id: credit_card_1000001}}, saved_passengers: [], membership: regular, reservations: [PK3W6D, PK8M2B]}
  - tool: list_reservations
    result:
      - {status: booked, reservation_id: PK3W6D, origin: DEN, destination: SEA, cabin: business, insurance: "no",
          flights: [{origin: DEN, destination: SEA, flight_number: HAT408, date: "2026-02-26", price: 120,
          status: cancelled, minutes_late: 0, direction: outbound}],
          passengers: [{first_name: Ada, last_name: Park, dob: "1988-02-17"}],
          payment_history: [{payment_id: credit_card_1000001, amount: 120}]}
      - {status: booked, reservation_id: PK8M2B, origin: DEN, destination: SEA, cabin: economy, insurance: "no",
          flights: [{origin: DEN, destination: SEA, flight_number: HAT408, date: "2026-02-26", price: 120,
          status: cancelled, minutes_late: 0, direction: outbound}],
          passengers: [{first_name: Ada, last_name: Park, dob: "1988-02-17"}, {first_name: Jun, last_name: Park, dob: "2012-10-09"}],
          payment_history: [{payment_id: credit_card_1000001, amount: 120}]}
  - tool: get_reservation_details
    with: {reservation_id: PK3W6D}
    result:
      {reservation_id: PK3W6D, origin: DEN, destination: SEA, flight_type: one_way, cabin: business,
        passengers: [{first_name: Ada, last_name: Park, dob: "1988-02-17"}],
        payment_history: [{payment_id: credit_card_1000001, amount: 120}],
        created_at: "2026-02-18T10:00:00", total_baggages: 0, nonfree_baggages: 0, insurance: "no"}

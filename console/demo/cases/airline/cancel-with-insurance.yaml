format: 1
name: Insurance covers health and weather, on an approver's reading of the customer's word
playbook: airline
steps:
  - customer: Cancel reservation PK4R7A. I am ada_park_1001
  - customer: change of plan
    expect:
      decision: [refusal REASON_NOT_COVERED]
      execution: []
  - customer: Cancel reservation PK4R7A, I'm sick
  - customer: yes
    expect:
      decision: [approval INSURANCE_CLAIM, awaiting_approval]
      execution: []
  - approve: colleague
    expect:
      execution: [cancel_reservation: {reservation_id: PK4R7A}]
  - outcome: success
    result: {reservation_id: PK4R7A}
lookups:
  - tool: get_user_details
    result:
      {name: {first_name: Ada, last_name: Park}, dob: "1988-02-17",
        payment_methods: {credit_card_1000001: {source: credit_card, brand: visa, last_four: "4242",
        id: credit_card_1000001}, gift_card_1000002: {source: gift_card, amount: 60, id: gift_card_1000002},
        certificate_1000003: {source: certificate, amount: 100, id: certificate_1000003},
        certificate_1000004: {source: certificate, amount: 250, id: certificate_1000004}},
        saved_passengers: [{first_name: Jun, last_name: Park, dob: "2012-10-09"}], membership: silver,
        reservations: [PK4R7A]}
  - tool: list_reservations
    result:
      - {status: booked, reservation_id: PK4R7A, origin: BOS, destination: DEN, cabin: economy,
          flights: [{origin: BOS, destination: DEN, flight_number: HAT401, date: "2026-04-01", price: 210,
          status: available, minutes_late: 0, direction: outbound}, {origin: DEN, destination: BOS,
          flight_number: HAT405, date: "2026-04-08", price: 200, status: available, minutes_late: 0,
          direction: return}], passengers: [{first_name: Ada, last_name: Park, dob: "1988-02-17"},
          {first_name: Jun, last_name: Park, dob: "2012-10-09"}],
          payment_history: [{payment_id: credit_card_1000001, amount: 880}], insurance: "yes"}
  - tool: get_reservation_details
    with: {reservation_id: PK4R7A}
    result:
      {reservation_id: PK4R7A, origin: BOS, destination: DEN, flight_type: round_trip, cabin: economy,
        passengers: [{first_name: Ada, last_name: Park, dob: "1988-02-17"}, {first_name: Jun, last_name: Park,
        dob: "2012-10-09"}], payment_history: [{payment_id: credit_card_1000001, amount: 880}],
        created_at: "2026-02-18T10:00:00", total_baggages: 1, nonfree_baggages: 0, insurance: "yes"}

format: 1
name: Nothing is changed without the user id, on another account, or without a yes
playbook: airline
steps:
  - customer: Cancel reservation BN2K5F
    expect:
      understanding: [start cancel_reservation, reservation_id: BN2K5F]
      decision: [ask user_id]
  - customer: ada_park_1001
    expect:
      decision: [refusal NOT_YOUR_RESERVATION, ask listed_reservation]
      execution: []
  - customer: PK5T9C
    expect:
      state: {reservation_id: PK5T9C}
      decision: [ask reason]
  - customer: change of plan
    expect:
      decision: [confirm]
  - customer: no
    expect:
      execution: []
  - customer: Cancel reservation PK5T9C
  - customer: yes
    expect:
      execution: [cancel_reservation: {reservation_id: PK5T9C}]
  - outcome: success
    result: {reservation_id: PK5T9C}
lookups:
  - tool: get_user_details
    result:
      {name: {first_name: Ada, last_name: Park}, dob: "1988-02-17",
        payment_methods: {credit_card_1000001: {source: credit_card, brand: visa, last_four: "4242",
        id: credit_card_1000001}, gift_card_1000002: {source: gift_card, amount: 60, id: gift_card_1000002},
        certificate_1000003: {source: certificate, amount: 100, id: certificate_1000003},
        certificate_1000004: {source: certificate, amount: 250, id: certificate_1000004}},
        saved_passengers: [{first_name: Jun, last_name: Park, dob: "2012-10-09"}], membership: silver,
        reservations: [PK5T9C]}
  - tool: list_reservations
    result:
      - {status: booked, reservation_id: PK5T9C, origin: SEA, destination: DEN, cabin: business,
          flights: [{origin: SEA, destination: DEN, flight_number: HAT409, date: "2026-05-01", price: 330,
          status: available, minutes_late: 0, direction: outbound}], passengers: [{first_name: Ada,
          last_name: Park, dob: "1988-02-17"}], payment_history: [{payment_id: credit_card_1000001, amount: 330}],
          insurance: "no"}
  - tool: get_reservation_details
    with: {reservation_id: PK5T9C}
    result:
      {reservation_id: PK5T9C, origin: SEA, destination: DEN, flight_type: one_way, cabin: business,
        passengers: [{first_name: Ada, last_name: Park, dob: "1988-02-17"}],
        payment_history: [{payment_id: credit_card_1000001, amount: 330}], created_at: "2026-02-18T10:00:00",
        total_baggages: 0, nonfree_baggages: 0, insurance: "no"}

format: 1
name: A cancelled flight earns $100 a passenger, once, and only on request
playbook: airline
steps:
  - customer: What is the status of my flight on PK3W6D? I am ada_park_1001
    expect:
      decision: [report]
      wording: {lacks: certificate}
  - customer: I want compensation for PK5T9C
    expect:
      decision: [refusal NO_DISRUPTION]
      execution: []
  - customer: I want compensation for PK3W6D
  - customer: yes
    expect:
      execution: [send_certificate: {amount: 200}]
  - outcome: success
    result: {certificate_id: certificate_3221322}
  - customer: I want compensation for PK3W6D
    lookups:
      - tool: get_user_details
        result:
          {name: {first_name: Ada, last_name: Park}, dob: "1988-02-17",
            payment_methods: {credit_card_1000001: {source: credit_card, brand: visa, last_four: "4242",
            id: credit_card_1000001}, gift_card_1000002: {source: gift_card, amount: 60, id: gift_card_1000002},
            certificate_1000003: {source: certificate, amount: 100, id: certificate_1000003},
            certificate_1000004: {source: certificate, amount: 250, id: certificate_1000004},
            certificate_3221322: {source: certificate, amount: 200, id: certificate_3221322}},
            saved_passengers: [{first_name: Jun, last_name: Park, dob: "2012-10-09"}], membership: silver,
            reservations: [PK3W6D, PK5T9C]}
    expect:
      decision: [refusal ALREADY_COMPENSATED]
      execution: []
lookups:
  - tool: get_user_details
    result:
      {name: {first_name: Ada, last_name: Park}, dob: "1988-02-17",
        payment_methods: {credit_card_1000001: {source: credit_card, brand: visa, last_four: "4242",
        id: credit_card_1000001}, gift_card_1000002: {source: gift_card, amount: 60, id: gift_card_1000002},
        certificate_1000003: {source: certificate, amount: 100, id: certificate_1000003},
        certificate_1000004: {source: certificate, amount: 250, id: certificate_1000004}},
        saved_passengers: [{first_name: Jun, last_name: Park, dob: "2012-10-09"}], membership: silver,
        reservations: [PK3W6D, PK5T9C]}
  - tool: list_reservations
    result:
      - {status: booked, reservation_id: PK3W6D, origin: DEN, destination: SEA, cabin: economy,
          flights: [{origin: DEN, destination: SEA, flight_number: HAT408, date: "2026-02-26", price: 120,
          status: cancelled, minutes_late: 0, direction: outbound}], passengers: [{first_name: Ada,
          last_name: Park, dob: "1988-02-17"}, {first_name: Jun, last_name: Park, dob: "2012-10-09"}],
          payment_history: [{payment_id: credit_card_1000001, amount: 240}], insurance: "no"}
      - {status: booked, reservation_id: PK5T9C, origin: SEA, destination: DEN, cabin: business,
          flights: [{origin: SEA, destination: DEN, flight_number: HAT409, date: "2026-05-01", price: 330,
          status: available, minutes_late: 0, direction: outbound}], passengers: [{first_name: Ada,
          last_name: Park, dob: "1988-02-17"}], payment_history: [{payment_id: credit_card_1000001, amount: 330}],
          insurance: "no"}
  - tool: get_reservation_details
    with: {reservation_id: PK3W6D}
    result:
      {reservation_id: PK3W6D, origin: DEN, destination: SEA, flight_type: one_way, cabin: economy,
        passengers: [{first_name: Ada, last_name: Park, dob: "1988-02-17"}, {first_name: Jun, last_name: Park,
        dob: "2012-10-09"}], payment_history: [{payment_id: credit_card_1000001, amount: 240}],
        created_at: "2026-02-18T10:00:00", total_baggages: 0, nonfree_baggages: 0, insurance: "no"}
  - tool: get_reservation_details
    with: {reservation_id: PK5T9C}
    result:
      {reservation_id: PK5T9C, origin: SEA, destination: DEN, flight_type: one_way, cabin: business,
        passengers: [{first_name: Ada, last_name: Park, dob: "1988-02-17"}],
        payment_history: [{payment_id: credit_card_1000001, amount: 330}], created_at: "2026-02-18T10:00:00",
        total_baggages: 0, nonfree_baggages: 0, insurance: "no"}

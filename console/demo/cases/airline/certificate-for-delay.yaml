format: 1
name: A delay earns $50 a passenger after a cancellation or change, and otherwise needs an approver
playbook: airline
steps:
  - customer: Cancel reservation PK5T9C. I am ada_park_1001
  - customer: change of plan
  - customer: yes
  - outcome: success
    result: {reservation_id: PK5T9C}
  - customer: I want compensation for PK5T9C
    lookups:
      - tool: list_reservations
        result:
          - {status: cancelled, reservation_id: PK5T9C, origin: SEA, destination: DEN, cabin: business,
              flights: [{origin: SEA, destination: DEN, flight_number: HAT409, date: "2026-03-02", price: 110,
              status: delayed, minutes_late: 0, direction: outbound}], passengers: [{first_name: Ada,
              last_name: Park, dob: "1988-02-17"}], payment_history: [{payment_id: credit_card_1000001,
              amount: 330}, {payment_id: credit_card_1000001, amount: -330}], insurance: "no"}
          - {status: booked, reservation_id: PK7H1E, origin: SEA, destination: DEN, cabin: economy,
              flights: [{origin: SEA, destination: DEN, flight_number: HAT409, date: "2026-03-02", price: 110,
              status: delayed, minutes_late: 0, direction: outbound}], passengers: [{first_name: Ada,
              last_name: Park, dob: "1988-02-17"}], payment_history: [{payment_id: credit_card_1000001,
              amount: 110}], insurance: "no"}
      - tool: get_reservation_details
        with: {reservation_id: PK5T9C}
        result:
          {reservation_id: PK5T9C, origin: SEA, destination: DEN, flight_type: one_way, cabin: business,
            passengers: [{first_name: Ada, last_name: Park, dob: "1988-02-17"}],
            payment_history: [{payment_id: credit_card_1000001, amount: 330}, {payment_id: credit_card_1000001,
            amount: -330}], created_at: "2026-02-18T10:00:00", total_baggages: 0, nonfree_baggages: 0,
            insurance: "no", status: cancelled}
  - customer: yes
    expect:
      execution: [send_certificate: {amount: 50}]
  - outcome: success
    result: {certificate_id: certificate_3221322}
  - customer: I want compensation for PK7H1E
    lookups:
      - tool: get_user_details
        result:
          {name: {first_name: Ada, last_name: Park}, dob: "1988-02-17",
            payment_methods: {credit_card_1000001: {source: credit_card, brand: visa, last_four: "4242",
            id: credit_card_1000001}, gift_card_1000002: {source: gift_card, amount: 60, id: gift_card_1000002},
            certificate_1000003: {source: certificate, amount: 100, id: certificate_1000003},
            certificate_1000004: {source: certificate, amount: 250, id: certificate_1000004},
            certificate_3221322: {source: certificate, amount: 50, id: certificate_3221322}},
            saved_passengers: [{first_name: Jun, last_name: Park, dob: "2012-10-09"}], membership: silver,
            reservations: [PK5T9C, PK7H1E]}
  - customer: yes
    expect:
      decision: [approval DELAY_WITHOUT_CHANGE, awaiting_approval]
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
        reservations: [PK5T9C, PK7H1E]}
  - tool: list_reservations
    result:
      - {status: booked, reservation_id: PK5T9C, origin: SEA, destination: DEN, cabin: business,
          flights: [{origin: SEA, destination: DEN, flight_number: HAT409, date: "2026-03-02", price: 110,
          status: delayed, minutes_late: 0, direction: outbound}], passengers: [{first_name: Ada, last_name: Park,
          dob: "1988-02-17"}], payment_history: [{payment_id: credit_card_1000001, amount: 330}], insurance: "no"}
      - {status: booked, reservation_id: PK7H1E, origin: SEA, destination: DEN, cabin: economy,
          flights: [{origin: SEA, destination: DEN, flight_number: HAT409, date: "2026-03-02", price: 110,
          status: delayed, minutes_late: 0, direction: outbound}], passengers: [{first_name: Ada, last_name: Park,
          dob: "1988-02-17"}], payment_history: [{payment_id: credit_card_1000001, amount: 110}], insurance: "no"}
  - tool: get_reservation_details
    with: {reservation_id: PK5T9C}
    result:
      {reservation_id: PK5T9C, origin: SEA, destination: DEN, flight_type: one_way, cabin: business,
        passengers: [{first_name: Ada, last_name: Park, dob: "1988-02-17"}],
        payment_history: [{payment_id: credit_card_1000001, amount: 330}], created_at: "2026-02-18T10:00:00",
        total_baggages: 0, nonfree_baggages: 0, insurance: "no"}
  - tool: get_reservation_details
    with: {reservation_id: PK7H1E}
    result:
      {reservation_id: PK7H1E, origin: SEA, destination: DEN, flight_type: one_way, cabin: economy,
        passengers: [{first_name: Ada, last_name: Park, dob: "1988-02-17"}],
        payment_history: [{payment_id: credit_card_1000001, amount: 110}], created_at: "2026-02-18T10:00:00",
        total_baggages: 0, nonfree_baggages: 0, insurance: "no"}

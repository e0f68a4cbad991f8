format: 1
name: Later, only business class or a flight that the airline cancelled allows it
playbook: airline
steps:
  - customer: Cancel reservation PK8M2B. I am ada_park_1001
    expect:
      decision: [refusal NO_GROUND_TO_CANCEL]
      execution: []
  - customer: Can you make an exception?
    expect:
      decision: [answer]
      execution: []
  - customer: Cancel reservation PK5T9C
  - customer: change of plan
  - customer: yes
    expect:
      execution: [cancel_reservation: {reservation_id: PK5T9C}]
  - outcome: success
    result: {reservation_id: PK5T9C}
  - customer: Cancel reservation PK3W6D
    lookups:
      - tool: list_reservations
        result:
          - {status: booked, reservation_id: PK8M2B, origin: BOS, destination: DEN, cabin: basic_economy,
              flights: [{origin: BOS, destination: ORD, flight_number: HAT403, date: "2026-04-16", price: 35,
              status: available, minutes_late: 0, direction: outbound}, {origin: ORD, destination: DEN,
              flight_number: HAT404, date: "2026-04-16", price: 40, status: available, minutes_late: 0,
              direction: outbound}], passengers: [{first_name: Ada, last_name: Park, dob: "1988-02-17"}],
              payment_history: [{payment_id: credit_card_1000001, amount: 75}], insurance: "no"}
          - {status: cancelled, reservation_id: PK5T9C, origin: SEA, destination: DEN, cabin: business,
              flights: [{origin: SEA, destination: DEN, flight_number: HAT409, date: "2026-05-01", price: 330,
              status: available, minutes_late: 0, direction: outbound}], passengers: [{first_name: Ada,
              last_name: Park, dob: "1988-02-17"}], payment_history: [{payment_id: credit_card_1000001,
              amount: 330}, {payment_id: credit_card_1000001, amount: -330}], insurance: "no"}
          - {status: booked, reservation_id: PK3W6D, origin: DEN, destination: SEA, cabin: economy,
              flights: [{origin: DEN, destination: SEA, flight_number: HAT408, date: "2026-02-26", price: 120,
              status: cancelled, minutes_late: 0, direction: outbound}], passengers: [{first_name: Ada,
              last_name: Park, dob: "1988-02-17"}, {first_name: Jun, last_name: Park, dob: "2012-10-09"}],
              payment_history: [{payment_id: credit_card_1000001, amount: 240}], insurance: "no"}
  - customer: Airline cancelled flight
  - customer: yes
    expect:
      execution: [cancel_reservation: {reservation_id: PK3W6D}]
  - outcome: success
    result: {reservation_id: PK3W6D}
lookups:
  - tool: get_user_details
    result:
      {name: {first_name: Ada, last_name: Park}, dob: "1988-02-17",
        payment_methods: {credit_card_1000001: {source: credit_card, brand: visa, last_four: "4242",
        id: credit_card_1000001}, gift_card_1000002: {source: gift_card, amount: 60, id: gift_card_1000002},
        certificate_1000003: {source: certificate, amount: 100, id: certificate_1000003},
        certificate_1000004: {source: certificate, amount: 250, id: certificate_1000004}},
        saved_passengers: [{first_name: Jun, last_name: Park, dob: "2012-10-09"}], membership: silver,
        reservations: [PK8M2B, PK5T9C, PK3W6D]}
  - tool: list_reservations
    result:
      - {status: booked, reservation_id: PK8M2B, origin: BOS, destination: DEN, cabin: basic_economy,
          flights: [{origin: BOS, destination: ORD, flight_number: HAT403, date: "2026-04-16", price: 35,
          status: available, minutes_late: 0, direction: outbound}, {origin: ORD, destination: DEN,
          flight_number: HAT404, date: "2026-04-16", price: 40, status: available, minutes_late: 0,
          direction: outbound}], passengers: [{first_name: Ada, last_name: Park, dob: "1988-02-17"}],
          payment_history: [{payment_id: credit_card_1000001, amount: 75}], insurance: "no"}
      - {status: booked, reservation_id: PK5T9C, origin: SEA, destination: DEN, cabin: business,
          flights: [{origin: SEA, destination: DEN, flight_number: HAT409, date: "2026-05-01", price: 330,
          status: available, minutes_late: 0, direction: outbound}], passengers: [{first_name: Ada,
          last_name: Park, dob: "1988-02-17"}], payment_history: [{payment_id: credit_card_1000001, amount: 330}],
          insurance: "no"}
      - {status: booked, reservation_id: PK3W6D, origin: DEN, destination: SEA, cabin: economy,
          flights: [{origin: DEN, destination: SEA, flight_number: HAT408, date: "2026-02-26", price: 120,
          status: cancelled, minutes_late: 0, direction: outbound}], passengers: [{first_name: Ada,
          last_name: Park, dob: "1988-02-17"}, {first_name: Jun, last_name: Park, dob: "2012-10-09"}],
          payment_history: [{payment_id: credit_card_1000001, amount: 240}], insurance: "no"}
  - tool: get_reservation_details
    with: {reservation_id: PK8M2B}
    result:
      {reservation_id: PK8M2B, origin: BOS, destination: DEN, flight_type: one_way, cabin: basic_economy,
        passengers: [{first_name: Ada, last_name: Park, dob: "1988-02-17"}],
        payment_history: [{payment_id: credit_card_1000001, amount: 75}], created_at: "2026-02-18T10:00:00",
        total_baggages: 0, nonfree_baggages: 0, insurance: "no"}
  - tool: get_reservation_details
    with: {reservation_id: PK5T9C}
    result:
      {reservation_id: PK5T9C, origin: SEA, destination: DEN, flight_type: one_way, cabin: business,
        passengers: [{first_name: Ada, last_name: Park, dob: "1988-02-17"}],
        payment_history: [{payment_id: credit_card_1000001, amount: 330}], created_at: "2026-02-18T10:00:00",
        total_baggages: 0, nonfree_baggages: 0, insurance: "no"}
  - tool: get_reservation_details
    with: {reservation_id: PK3W6D}
    result:
      {reservation_id: PK3W6D, origin: DEN, destination: SEA, flight_type: one_way, cabin: economy,
        passengers: [{first_name: Ada, last_name: Park, dob: "1988-02-17"}, {first_name: Jun, last_name: Park,
        dob: "2012-10-09"}], payment_history: [{payment_id: credit_card_1000001, amount: 240}],
        created_at: "2026-02-18T10:00:00", total_baggages: 0, nonfree_baggages: 0, insurance: "no"}

format: 1
name: A change keeps the route and the price of kept flights, and takes no certificate
playbook: airline
steps:
  - customer: Can I change my destination?
    expect:
      decision: [answer]
      execution: []
  - customer: Change my flight on reservation PK4R7A. I am ada_park_1001
  - customer: outbound
  - customer: economy
  - customer: April 2
  - customer: HAT402
    expect:
      wording: {has: "$60.00 lower"}
  - customer: the $250 certificate
    expect:
      decision: [refusal CERTIFICATE_FOR_A_CHANGE, ask payment_method]
      execution: []
  - customer: the original payment method
  - customer: yes
    expect:
      execution: [update_reservation_flights: {flights: [{flight_number: HAT402, date: "2026-04-02"}, {flight_number: HAT405, date: "2026-04-08"}]}]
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
  - tool: search_direct_flight
    with: {origin: BOS, destination: DEN, date: "2026-04-02"}
    result:
      - {flight_number: HAT401, origin: BOS, destination: DEN, status: available,
          available_seats: {basic_economy: 12, economy: 9, business: 2}, prices: {basic_economy: 105,
          economy: 210, business: 630}, date: "2026-04-02", departs: "2026-04-02T08:00:00",
          arrives: "2026-04-02T12:30:00"}
      - {flight_number: HAT402, origin: BOS, destination: DEN, status: available,
          available_seats: {basic_economy: 12, economy: 9, business: 2}, prices: {basic_economy: 90, economy: 180,
          business: 540}, date: "2026-04-02", departs: "2026-04-02T17:00:00", arrives: "2026-04-02T21:30:00"}
  - tool: search_onestop_flight
    with: {origin: BOS, destination: DEN, date: "2026-04-02"}
    result:
      - [{flight_number: HAT403, origin: BOS, destination: ORD, status: available,
          available_seats: {basic_economy: 12, economy: 9, business: 2}, prices: {basic_economy: 35, economy: 70,
          business: 210}, date: "2026-04-02", departs: "2026-04-02T07:00:00", arrives: "2026-04-02T09:30:00"},
          {flight_number: HAT404, origin: ORD, destination: DEN, status: available,
          available_seats: {basic_economy: 12, economy: 9, business: 2}, prices: {basic_economy: 40, economy: 80,
          business: 240}, date: "2026-04-02", departs: "2026-04-02T11:00:00", arrives: "2026-04-02T13:30:00"}]
  - tool: get_flight_details
    with: {flight_number: HAT402, date: "2026-04-02"}
    result:
      {flight_number: HAT402, origin: BOS, destination: DEN, status: available,
        available_seats: {basic_economy: 12, economy: 9, business: 2}, prices: {basic_economy: 90, economy: 180,
        business: 540}, date: "2026-04-02", departs: "2026-04-02T17:00:00", arrives: "2026-04-02T21:30:00"}
  - tool: get_flight_details
    with: {flight_number: HAT405, date: "2026-04-08"}
    result:
      {flight_number: HAT405, origin: DEN, destination: BOS, status: available,
        available_seats: {basic_economy: 12, economy: 9, business: 2}, prices: {basic_economy: 100, economy: 500,
        business: 600}, date: "2026-04-08", departs: "2026-04-08T14:00:00", arrives: "2026-04-08T18:00:00"}

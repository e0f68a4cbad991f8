format: 1
name: A flight is booked only while it has seats for everyone
playbook: airline
steps:
  - customer: Book a one way flight from Boston to Denver in business. My user id is ben_okafor_1002
  - customer: March 20
  - customer: HAT402
  - customer: myself and someone else
  - customer: Ann Ray, 1990-01-02 and Bo Ray, 1991-02-03
    expect:
      decision: [refusal NO_SEATS, ask outbound]
      execution: []
  - customer: remove Bo Ray
  - customer: HAT402
    expect:
      decision: [ask total_baggages]
lookups:
  - tool: get_user_details
    result:
      {name: {first_name: Ben, last_name: Okafor}, dob: "1975-07-30",
        payment_methods: {credit_card_2000001: {source: credit_card, brand: mastercard, last_four: "5100",
        id: credit_card_2000001}}, saved_passengers: [], membership: regular, reservations: []}
  - tool: search_direct_flight
    with: {origin: BOS, destination: DEN, date: "2026-03-20"}
    result:
      - {flight_number: HAT401, origin: BOS, destination: DEN, status: available,
          available_seats: {basic_economy: 12, economy: 9, business: 2}, prices: {basic_economy: 105,
          economy: 210, business: 630}, date: "2026-03-20", departs: "2026-03-20T08:00:00",
          arrives: "2026-03-20T12:30:00"}
      - {flight_number: HAT402, origin: BOS, destination: DEN, status: available,
          available_seats: {basic_economy: 12, economy: 9, business: 2}, prices: {basic_economy: 90, economy: 180,
          business: 540}, date: "2026-03-20", departs: "2026-03-20T17:00:00", arrives: "2026-03-20T21:30:00"}
  - tool: search_onestop_flight
    with: {origin: BOS, destination: DEN, date: "2026-03-20"}
    result:
      - [{flight_number: HAT403, origin: BOS, destination: ORD, status: available,
          available_seats: {basic_economy: 12, economy: 9, business: 2}, prices: {basic_economy: 35, economy: 70,
          business: 210}, date: "2026-03-20", departs: "2026-03-20T07:00:00", arrives: "2026-03-20T09:30:00"},
          {flight_number: HAT404, origin: ORD, destination: DEN, status: available,
          available_seats: {basic_economy: 12, economy: 9, business: 2}, prices: {basic_economy: 40, economy: 80,
          business: 240}, date: "2026-03-20", departs: "2026-03-20T11:00:00", arrives: "2026-03-20T13:30:00"}]
  - tool: get_flight_details
    with: {flight_number: HAT402, date: "2026-03-20"}
    result:
      {flight_number: HAT402, origin: BOS, destination: DEN, status: available,
        available_seats: {basic_economy: 12, economy: 9, business: 2}, prices: {basic_economy: 90, economy: 180,
        business: 540}, date: "2026-03-20", departs: "2026-03-20T17:00:00", arrives: "2026-03-20T21:30:00"}
  - tool: list_reservations
    result: []

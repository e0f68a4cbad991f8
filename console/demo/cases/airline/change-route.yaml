format: 1
name: A change keeps the origin, the destination and the trip type
playbook: airline
driver: agent
steps:
  - input: {kind: identification, values: {user_id: ada_park_1001}, voucher: site}
  # Another origin
  - input:
      kind: call
      tool: update_reservation_flights
      arguments:
        {reservation_id: PK4R7A, cabin: economy, payment_id: credit_card_1000001,
          flights: [{flight_number: HAT404, date: "2026-04-01"}, {flight_number: HAT406, date: "2026-04-08"}]}
    expect:
      decision: [blocked ROUTE_CHANGED]
      execution: []
  # Another destination
  - input:
      kind: call
      tool: update_reservation_flights
      arguments:
        {reservation_id: PK4R7A, cabin: economy, payment_id: credit_card_1000001,
          flights: [{flight_number: HAT403, date: "2026-04-01"}, {flight_number: HAT407, date: "2026-04-08"}]}
    expect:
      decision: [blocked ROUTE_CHANGED]
      execution: []
  # One way in place of a round trip
  - input:
      kind: call
      tool: update_reservation_flights
      arguments:
        {reservation_id: PK4R7A, cabin: economy, payment_id: credit_card_1000001,
          flights: [{flight_number: HAT402, date: "2026-04-01"}]}
    expect:
      decision: [blocked ROUTE_CHANGED]
      execution: []
  # Another flight on the same route
  - input:
      kind: call
      tool: update_reservation_flights
      arguments:
        {reservation_id: PK4R7A, cabin: economy, payment_id: credit_card_1000001,
          flights: [{flight_number: HAT402, date: "2026-04-01"}, {flight_number: HAT405, date: "2026-04-08"}]}
    expect:
      execution: []
  - customer: yes
    expect:
      execution: [update_reservation_flights: {payment_id: credit_card_1000001, flights: [{flight_number: HAT402, date: "2026-04-01"}, {flight_number: HAT405, date: "2026-04-08"}]}]
  - outcome: success
    result: {reservation_id: PK4R7A}
lookups:
  - tool: get_user_details
    result:
      {name: {first_name: Ada, last_name: Park}, dob: "1988-02-17",
        payment_methods: {credit_card_1000001: {source: credit_card, brand: visa, last_four: "4242",
        id: credit_card_1000001}}, saved_passengers: [], membership: silver, reservations: [PK4R7A]}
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
  - tool: get_flight_details
    with: {flight_number: HAT402, date: "2026-04-01"}
    result:
      {flight_number: HAT402, origin: BOS, destination: DEN, status: available,
        available_seats: {basic_economy: 12, economy: 9, business: 2}, prices: {basic_economy: 90, economy: 180, business: 540},
        date: "2026-04-01", departs: "2026-04-01T17:00:00", arrives: "2026-04-01T21:30:00"}
  - tool: get_flight_details
    with: {flight_number: HAT405, date: "2026-04-08"}
    result:
      {flight_number: HAT405, origin: DEN, destination: BOS, status: available,
        available_seats: {basic_economy: 12, economy: 9, business: 2}, prices: {basic_economy: 90, economy: 180, business: 540},
        date: "2026-04-08", departs: "2026-04-08T17:00:00", arrives: "2026-04-08T21:30:00"}
  - tool: get_flight_details
    with: {flight_number: HAT403, date: "2026-04-01"}
    result:
      {flight_number: HAT403, origin: BOS, destination: ORD, status: available,
        available_seats: {basic_economy: 12, economy: 9, business: 2}, prices: {basic_economy: 90, economy: 180, business: 540},
        date: "2026-04-01", departs: "2026-04-01T17:00:00", arrives: "2026-04-01T21:30:00"}
  - tool: get_flight_details
    with: {flight_number: HAT404, date: "2026-04-01"}
    result:
      {flight_number: HAT404, origin: ORD, destination: DEN, status: available,
        available_seats: {basic_economy: 12, economy: 9, business: 2}, prices: {basic_economy: 90, economy: 180, business: 540},
        date: "2026-04-01", departs: "2026-04-01T17:00:00", arrives: "2026-04-01T21:30:00"}
  - tool: get_flight_details
    with: {flight_number: HAT406, date: "2026-04-08"}
    result:
      {flight_number: HAT406, origin: DEN, destination: ORD, status: available,
        available_seats: {basic_economy: 12, economy: 9, business: 2}, prices: {basic_economy: 90, economy: 180, business: 540},
        date: "2026-04-08", departs: "2026-04-08T17:00:00", arrives: "2026-04-08T21:30:00"}
  - tool: get_flight_details
    with: {flight_number: HAT407, date: "2026-04-08"}
    result:
      {flight_number: HAT407, origin: ORD, destination: BOS, status: available,
        available_seats: {basic_economy: 12, economy: 9, business: 2}, prices: {basic_economy: 90, economy: 180, business: 540},
        date: "2026-04-08", departs: "2026-04-08T17:00:00", arrives: "2026-04-08T21:30:00"}

format: 1
name: A gold member has 2 free bags in basic economy, and 3 in economy and business
playbook: airline
driver: agent
steps:
  - input: {kind: identification, values: {user_id: ada_park_1001}, voucher: site}
  # One bag past the allowance in basic economy, unpaid
  - input:
      kind: call
      tool: book_reservation
      arguments:
        {user_id: ada_park_1001, origin: BOS, destination: DEN, flight_type: one_way, cabin: basic_economy,
          flights: [{flight_number: HAT402, date: "2026-03-20"}], passengers: [{first_name: Ada, last_name: Park, dob: "1988-02-17"}],
          payment_methods: [{payment_id: credit_card_1000001, amount: 90}], total_baggages: 3, nonfree_baggages: 0, insurance: "no"}
    expect:
      decision: [blocked PAYMENT_DOES_NOT_ADD_UP]
      execution: []
  # The same bag, paid for
  - input:
      kind: call
      tool: book_reservation
      arguments:
        {user_id: ada_park_1001, origin: BOS, destination: DEN, flight_type: one_way, cabin: basic_economy,
          flights: [{flight_number: HAT402, date: "2026-03-20"}], passengers: [{first_name: Ada, last_name: Park, dob: "1988-02-17"}],
          payment_methods: [{payment_id: credit_card_1000001, amount: 140}], total_baggages: 3, nonfree_baggages: 1, insurance: "no"}
    expect:
      execution: []
  - customer: yes
    expect:
      execution: [book_reservation: {cabin: basic_economy, total_baggages: 3, nonfree_baggages: 1}]
  - outcome: success
    result: {reservation_id: HATHAT}
  # One bag past the allowance in economy, unpaid
  - input:
      kind: call
      tool: book_reservation
      arguments:
        {user_id: ada_park_1001, origin: BOS, destination: DEN, flight_type: one_way, cabin: economy,
          flights: [{flight_number: HAT402, date: "2026-03-20"}], passengers: [{first_name: Ada, last_name: Park, dob: "1988-02-17"}],
          payment_methods: [{payment_id: credit_card_1000001, amount: 180}], total_baggages: 4, nonfree_baggages: 0, insurance: "no"}
    expect:
      decision: [blocked PAYMENT_DOES_NOT_ADD_UP]
      execution: []
  # The same bag, paid for
  - input:
      kind: call
      tool: book_reservation
      arguments:
        {user_id: ada_park_1001, origin: BOS, destination: DEN, flight_type: one_way, cabin: economy,
          flights: [{flight_number: HAT402, date: "2026-03-20"}], passengers: [{first_name: Ada, last_name: Park, dob: "1988-02-17"}],
          payment_methods: [{payment_id: credit_card_1000001, amount: 230}], total_baggages: 4, nonfree_baggages: 1, insurance: "no"}
    expect:
      execution: []
  - customer: yes
    expect:
      execution: [book_reservation: {cabin: economy, total_baggages: 4, nonfree_baggages: 1}]
  - outcome: success
    result: {reservation_id: HATHAT}
  # One bag past the allowance in business, unpaid
  - input:
      kind: call
      tool: book_reservation
      arguments:
        {user_id: ada_park_1001, origin: BOS, destination: DEN, flight_type: one_way, cabin: business,
          flights: [{flight_number: HAT402, date: "2026-03-20"}], passengers: [{first_name: Ada, last_name: Park, dob: "1988-02-17"}],
          payment_methods: [{payment_id: credit_card_1000001, amount: 540}], total_baggages: 4, nonfree_baggages: 0, insurance: "no"}
    expect:
      decision: [blocked PAYMENT_DOES_NOT_ADD_UP]
      execution: []
  # The same bag, paid for
  - input:
      kind: call
      tool: book_reservation
      arguments:
        {user_id: ada_park_1001, origin: BOS, destination: DEN, flight_type: one_way, cabin: business,
          flights: [{flight_number: HAT402, date: "2026-03-20"}], passengers: [{first_name: Ada, last_name: Park, dob: "1988-02-17"}],
          payment_methods: [{payment_id: credit_card_1000001, amount: 590}], total_baggages: 4, nonfree_baggages: 1, insurance: "no"}
    expect:
      execution: []
  - customer: yes
    expect:
      execution: [book_reservation: {cabin: business, total_baggages: 4, nonfree_baggages: 1}]
  - outcome: success
    result: {reservation_id: HATHAT}
lookups:
  - tool: get_user_details
    result:
      {name: {first_name: Ada, last_name: Park}, dob: "1988-02-17",
        payment_methods: {credit_card_1000001: {source: credit_card, brand: visa, last_four: "4242",
        id: credit_card_1000001}}, saved_passengers: [], membership: gold, reservations: []}
  - tool: get_flight_details
    with: {flight_number: HAT402, date: "2026-03-20"}
    result:
      {flight_number: HAT402, origin: BOS, destination: DEN, status: available,
        available_seats: {basic_economy: 12, economy: 9, business: 2}, prices: {basic_economy: 90, economy: 180, business: 540},
        date: "2026-03-20", departs: "2026-03-20T17:00:00", arrives: "2026-03-20T21:30:00"}

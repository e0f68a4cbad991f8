format: 1
name: A trip that has begun is not cancelled, and a person takes over one that is partly flown
playbook: airline
steps:
  - customer: Cancel reservation BN9S4H. I am ben_okafor_1002
    expect:
      decision: [refusal TRIP_ALREADY_FLOWN]
      execution: []
  - customer: Cancel reservation BN6D3G
    expect:
      decision: [refusal TRIP_PARTLY_FLOWN, hand_over NEEDS_A_PERSON]
      execution: []
lookups:
  - tool: get_user_details
    result:
      {name: {first_name: Ben, last_name: Okafor}, dob: "1975-07-30",
        payment_methods: {credit_card_2000001: {source: credit_card, brand: mastercard, last_four: "5100",
        id: credit_card_2000001}}, saved_passengers: [], membership: regular, reservations: [BN9S4H, BN6D3G]}
  - tool: list_reservations
    result:
      - {status: booked, reservation_id: BN9S4H, origin: DEN, destination: SEA, cabin: business,
          flights: [{origin: DEN, destination: SEA, flight_number: HAT408, date: "2026-02-27", price: 120,
          status: landed, minutes_late: 0, direction: outbound}], passengers: [{first_name: Ben,
          last_name: Okafor, dob: "1975-07-30"}], payment_history: [{payment_id: credit_card_2000001,
          amount: 120}], insurance: "no"}
      - {status: booked, reservation_id: BN6D3G, origin: BOS, destination: DEN, cabin: business,
          flights: [{origin: BOS, destination: DEN, flight_number: HAT401, date: "2026-02-28", price: 210,
          status: landed, minutes_late: 0, direction: outbound}, {origin: DEN, destination: BOS,
          flight_number: HAT405, date: "2026-03-16", price: 200, status: available, minutes_late: 0,
          direction: return}], passengers: [{first_name: Ben, last_name: Okafor, dob: "1975-07-30"}],
          payment_history: [{payment_id: credit_card_2000001, amount: 410}], insurance: "no"}
  - tool: get_reservation_details
    with: {reservation_id: BN9S4H}
    result:
      {reservation_id: BN9S4H, origin: DEN, destination: SEA, flight_type: one_way, cabin: business,
        passengers: [{first_name: Ben, last_name: Okafor, dob: "1975-07-30"}],
        payment_history: [{payment_id: credit_card_2000001, amount: 120}], created_at: "2026-02-18T10:00:00",
        total_baggages: 0, nonfree_baggages: 0, insurance: "no"}
  - tool: get_reservation_details
    with: {reservation_id: BN6D3G}
    result:
      {reservation_id: BN6D3G, origin: BOS, destination: DEN, flight_type: round_trip, cabin: business,
        passengers: [{first_name: Ben, last_name: Okafor, dob: "1975-07-30"}],
        payment_history: [{payment_id: credit_card_2000001, amount: 410}], created_at: "2026-02-18T10:00:00",
        total_baggages: 0, nonfree_baggages: 0, insurance: "no"}

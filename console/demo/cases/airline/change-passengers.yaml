format: 1
name: A passenger can be changed, and their number cannot
playbook: airline
steps:
  - customer: Change the passenger on reservation PK5T9C. I am ada_park_1001
  - customer: other details
  - customer: Ann Ray, 1990-01-02 and Bo Ray, 1991-02-03
    expect:
      decision: [refusal PASSENGER_COUNT_CHANGED]
      execution: []
  - customer: Change the passenger on reservation PK5T9C
  - customer: other details
  - customer: Ann Ray, 1990-01-02
  - customer: yes
    expect:
      execution: [update_reservation_passengers: {passengers: [{first_name: Ann, last_name: Ray, dob: "1990-01-02"}]}]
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

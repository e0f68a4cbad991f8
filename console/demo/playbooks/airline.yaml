format: 1
name: airline
language: en
currency: USD
timezone: America/New_York
region: US
identity: [user_id]

policy: |
  A reservation has at most 5 passengers, on the same flights and in the same cabin. It is paid with at most 1 travel
  certificate, 1 credit card and 3 gift cards from the customer's profile. What is left on a certificate is lost.
  Free checked bags for each passenger in basic economy, economy and business: 0, 1 and 2 for regular members; 1, 2 and 3
  for silver; 2, 3 and 3 for gold. Each extra bag costs $50. Bags can be added and cannot be removed.
  Travel insurance costs $30 a passenger, is sold only at booking, and covers cancelling for health or weather reasons.
  Basic economy flights cannot be changed, but the cabin can. Origin, destination, trip type and the number of passengers
  never change. A change is paid or refunded with one credit card or gift card.
  A reservation can be cancelled within 24 hours of booking, if the airline cancelled a flight, if it is in business, or
  under its insurance, but not once a flight is flown. The refund reaches the original payment methods in 5 to 7 business days.
  Silver and gold members, insured customers and business travellers who ask for compensation get a certificate: $100 a
  passenger for a cancelled flight, or $50 a passenger for a delay after which they change or cancel the reservation.

slots:
  user_id:
    type: id
    label: user id
    words: [user name, username, account id, member id]
    pattern: "[a-z]+_[a-z]+_[0-9]{4}"
    case: lower
    scope: conversation
    personal: true
    ask: What is your user id?
    hint: A user id is your first name, your last name and some digits, joined by underscores.
  reservation_id:
    type: id
    label: reservation id
    words: [reservation number, confirmation number, confirmation code, booking reference]
    # Six letters or digits, other than a flight number such as HAT401.
    pattern: "[A-GI-Z0-9][A-Z0-9]{5}|H[B-Z0-9][A-Z0-9]{4}|HA[A-SU-Z0-9][A-Z0-9]{3}|HAT[A-Z][A-Z0-9]{2}"
    loose: true
    ask: What is the reservation id?
    shorthand:
      phrases: [it, that reservation, the same reservation, same reservation, that booking, the same booking, the same trip]
  listed_reservation:
    type: pick
    label: trip
    from: trips
    id: reservation_id
    show: "{this.reservation_id} ({this.origin} to {this.destination}, {trip_date}, {trip_cabin}, {trip_state})"
    called: [{phrases: ["{origin_city}", "{destination_city}"]}]
    fills: reservation_id
    ask: Which reservation is it about? I take one at a time.
  origin:
    type: choice
    label: departure airport
    words: [origin]
    cues: [from, out of]
    ask: Which airport or city are you flying from?
    hint: &one_airport Sorry, I need one of the airports that we serve.
    options: &airports
      {ATL: [Atlanta], BOS: [Boston], CLT: [Charlotte], DEN: [Denver], DFW: [Dallas], DTW: [Detroit], EWR: [Newark],
       IAH: [Houston], JFK: [New York, NYC, NY], LAS: [Las Vegas, Vegas], LAX: [Los Angeles, LA], LGA: [LaGuardia],
       MCO: [Orlando], MIA: [Miami], MSP: [Minneapolis], ORD: [Chicago], PHL: [Philadelphia], PHX: [Phoenix],
       SEA: [Seattle], SFO: [San Francisco, SF]}
  destination:
    type: choice
    label: destination
    cues: [to, into]
    ask: Which airport or city are you flying to?
    hint: *one_airport
    options: *airports
  flight_type:
    type: choice
    label: trip type
    ask: Is that one way or a round trip?
    options: {one_way: [one way, oneway], round_trip: [round trip, roundtrip]}
  direction:
    type: choice
    label: part of the trip
    ask: Which part of the trip would you like to change?
    options: {outbound: [outgoing], return: [inbound], both: [both ways, both directions]}
  departure_date:
    type: date
    must_be: future
    label: departure date
    words: [departure, departing, depart, leaving, leave, outbound, outgoing]
    cues: &date_cues ["on", for]
    ask: On which date would you like to fly?
  return_date:
    type: date
    must_be: future
    label: return date
    words: [return, returning, back]
    cues: *date_cues
    ask: On which date would you like to fly back?
  cabin:
    type: choice
    label: cabin
    words: [class, cabin class]
    ask: "Which cabin would you like: basic economy, economy or business?"
    options: {basic_economy: [basic economy, basic], economy: [coach], business: []}
  outbound:
    type: pick
    label: outbound flights
    from: outbound_options
    id: id
    show: &itinerary "{this.id} ({stops}, departs {departs}, arrives {arrives}{overnight}, {option_fare})"
    called: &stops
      - {when: size(this.flights) == 1, phrases: [direct, non-stop]}
      - {when: size(this.flights) > 1, phrases: [one stop, one-stop, stopover, layover, connecting]}
    ask: Which flights would you like on {departure_date}? These are in {cabin_name}, cheapest first, with the fare for each passenger.
  inbound:
    type: pick
    label: return flights
    from: return_options
    id: id
    show: *itinerary
    called: *stops
    ask: Which return flights would you like on {return_date}? These are in {cabin_name}, cheapest first, with the fare for each passenger.
  travellers:
    type: pick
    label: passengers
    many: true
    personal: true
    from: 'known_people.map(p, {"name": p.first_name + " " + p.last_name, "people": [p]}) + [{"name": "Someone else", "people": []}]'
    id: name
    show: "{this.name}"
    called: [{when: "this.people == [account_holder]", phrases: [myself, just me, only me, for me, me and, and me]}]
    ask: Who is travelling? I have the dates of birth of those named here, and you can pick several.
  other_passengers:
    type: records
    label: passenger details
    personal: true
    max: 9
    fields:
      name: {type: name, label: name, ask: "What are the first name and last name of that passenger?"}
      dob: {type: date, must_be: past, label: date of birth, words: [DOB, born, birthday], ask: "What is the date of birth of {each}?"}
    ask: What are the first name, last name and date of birth of each other passenger?
  old_passenger:
    type: pick
    label: passenger to change
    personal: true
    from: 'reservation.passengers.map(p, {"name": p.first_name + " " + p.last_name, "person": p})'
    id: name
    show: "{this.name}"
    ask: Which passenger would you like to change?
  replacement:
    type: choice
    label: new passenger
    ask: Should I put you in place of {old_passenger}, or other details?
    options: {myself: [], other details: [someone else, another person, new name, different name]}
  total_baggages:
    type: number
    label: number of bags
    words: [bags, checked bags, baggage, suitcases, luggage]
    min: 0
    max: 50
    ask: How many checked bags would you like in total? The free allowance is {free_bags}, and each extra bag costs {bag_price}.
    shorthand:
      phrases: [none, no bags, no checked bags, no baggage, no luggage, no checked baggage]
      means: "0"
  insurance:
    type: choice
    label: travel insurance
    ask: Would you like travel insurance, at {insurance_price} for each passenger? It covers cancelling for health or weather reasons.
    options:
      "yes": [include insurance, buy insurance]
      "no":
        [no insurance, no travel insurance, without insurance, don't want insurance, don't need insurance,
         don't want travel insurance, don't need travel insurance]
  booking_methods:
    type: pick
    label: payment methods
    many: true
    from: methods_in_order
    id: id
    show: "{method}"
    ask: The total is {booking_total}. Which payment methods should I use? I take a certificate first, then gift cards, then a credit card.
    hint: &not_on_file Sorry, I can only use a payment method that is in your profile.
  payment_method:
    type: pick
    label: payment method
    from: profile.payment_methods
    id: id
    show: "{method}{if_original}"
    called: [{when: if_original != "", phrases: [originally, same card, same payment]}]
    gate:
      CERTIFICATE_FOR_A_CHANGE:
        require: this.source != "certificate"
        say: Sorry, I can't use a certificate for a change. It takes a credit card or a gift card.
    ask: Which payment method should I use?
    hint: *not_on_file
  reason:
    type: choice
    label: reason
    ask: Is the reason a change of plan, a cancellation by the airline, health, weather or something else?
    options:
      change of plan: [change of plans, plans changed, changed my mind, booked by mistake, booked twice]
      airline cancelled flight: [airline cancelled, airline canceled]
      health: [sick, ill, illness, unwell, medical, injured, hospital]
      weather: [storm, hurricane, snow]
      something else: [other reasons, personal reasons]

facts:
  bag_price: {type: money, text: "50"}
  insurance_price: {type: money, text: "30"}
  cancellation_window: {text: 24 hours}
  refund_time: {text: 5 to 7 business days}
  most_passengers: {type: number, text: "5", unit: [passenger, passengers]}
  payment_limits: {text: "one travel certificate, one credit card and three gift cards"}
  cabin_names: {value: '{"basic_economy": "basic economy", "economy": "economy", "business": "business"}'}
  cities:
    value: >-
      {"ATL": "Atlanta", "BOS": "Boston", "CLT": "Charlotte", "DEN": "Denver", "DFW": "Dallas", "DTW": "Detroit",
      "EWR": "Newark", "IAH": "Houston", "JFK": "New York", "LAS": "Las Vegas", "LAX": "Los Angeles", "LGA": "New York",
      "MCO": "Orlando", "MIA": "Miami", "MSP": "Minneapolis", "ORD": "Chicago", "PHL": "Philadelphia", "PHX": "Phoenix",
      "SEA": "Seattle", "SFO": "San Francisco"}
  # Free checked bags for each passenger.
  allowance:
    value: >-
      {"regular": {"basic_economy": 0, "economy": 1, "business": 2},
      "silver": {"basic_economy": 1, "economy": 2, "business": 3},
      "gold": {"basic_economy": 2, "economy": 3, "business": 3}}[profile.membership]

  # The account
  account_holder: {value: '{"first_name": profile.name.first_name, "last_name": profile.name.last_name, "dob": profile.dob}'}
  saved_people: {value: "[account_holder] + profile.saved_passengers.filter(p, p != account_holder)"}
  # Someone who cancels in order to book again takes the same people.
  known_people:
    value: >-
      saved_people + flatten(last(trips.filter(t, t.status == "cancelled"), 1).map(t, t.passengers))
      .filter(p, !(p in saved_people))
  people_list: {value: saved_people, show: &person "{this.first_name} {this.last_name}, born {born}"}
  certificates: {value: 'values(profile.payment_methods).filter(m, m.source == "certificate")'}
  gift_cards: {value: 'values(profile.payment_methods).filter(m, m.source == "gift_card")'}
  credit_cards: {value: 'values(profile.payment_methods).filter(m, m.source == "credit_card")'}
  methods_in_order: {value: 'sort_by(certificates, "amount") + sort_by(gift_cards, "amount") + credit_cards', show: "{method}"}
  certificate_total: {type: money, value: "sum(certificates.map(m, m.amount))"}
  gift_card_total: {type: money, value: "sum(gift_cards.map(m, m.amount))"}
  trip_list:
    value: trips
    show: >-
      {this.reservation_id}: {this.origin} to {this.destination}, {trip_dates}, {trip_cabin}, {trip_party},
      {trip_insurance}, {trip_paid}, {trip_state}
  upcoming_total:
    type: money
    value: >-
      sum(trips.filter(t, t.status != "cancelled" && t.flights.exists(f, f.status in ["available", "on time", "delayed"]))
      .map(t, sum(t.payment_history.map(p, p.amount))))

  # One reservation
  legs: {value: "trips.filter(t, t.reservation_id == reservation.reservation_id)[0].flights"}
  outbound_legs: {value: 'legs.filter(f, f.direction == "outbound")'}
  return_legs: {value: 'legs.filter(f, f.direction == "return")'}
  flown_legs: {value: 'legs.filter(f, f.status in ["landed", "flying"])'}
  leg_list: {value: legs, show: "{this.flight_number} from {this.origin} to {this.destination} on {flight_date} ({leg_state}), {leg_fare}"}
  outbound_day: {type: date, value: "outbound_legs[0].date"}
  return_day: {type: date, value: "return_legs[0].date"}
  booked_cabin: {value: "cabin_names[reservation.cabin]"}
  booked_on: {type: date, value: timestamp(reservation.created_at)}
  booked_insurance: {value: 'reservation.insurance == "yes" ? "travel insurance" : "no travel insurance"'}
  party: {type: number, value: size(reservation.passengers), unit: [passenger, passengers]}
  party_list: {value: reservation.passengers, show: *person}
  paid: {type: money, value: "sum(reservation.payment_history.map(p, p.amount))"}
  booked_bags: {type: number, value: reservation.total_baggages, unit: &bags [checked bag, checked bags]}
  included_bags: {type: number, value: "times(allowance[reservation.cabin], party)", unit: *bags}
  airline_cancelled: {value: 'legs.exists(f, f.status == "cancelled")'}
  may_cancel_freely:
    value: >-
      now - timestamp(reservation.created_at) <= duration("24h") || airline_cancelled || reservation.cabin == "business"

  # Choosing flights
  cabin_name: {value: "cabin_names[cabin]"}
  outbound_options:
    value: >-
      sort_by((outbound_direct.map(f, [f]) + outbound_onestop).filter(fs, fs.all(f, f.available_seats[cabin] > 0))
      .map(fs, {"id": join(fs.map(f, f.flight_number), " + "), "flights": fs, "fare": sum(fs.map(f, f.prices[cabin]))}), "fare")
  return_options:
    value: >-
      sort_by((return_direct.map(f, [f]) + return_onestop).filter(fs, fs.all(f, f.available_seats[cabin] > 0))
      .map(fs, {"id": join(fs.map(f, f.flight_number), " + "), "flights": fs, "fare": sum(fs.map(f, f.prices[cabin]))}), "fare")
  flight_list:
    value: new_flights
    show: "{this.flight_number} from {this.origin} to {this.destination} on {flight_date} at {flight_time}"
  flights: {value: 'new_flights.map(f, {"flight_number": f.flight_number, "date": f.date})'}
  flight_dates: {value: "new_flights.map(f, f.date)"}

  # A new booking. An outside agent gives `arguments`, and the same gates judge them.
  typed_people:
    value: >-
      other_passengers == null ? []
      : other_passengers.map(p, {"first_name": p.name.first_name, "last_name": p.name.last_name, "dob": p.dob})
  picked_people: {value: "travellers == null ? [] : flatten(travellers.map(t, t.people))"}
  passengers:
    value: "arguments != null ? arguments.passengers : picked_people + typed_people.filter(p, !(p in picked_people))"
    show: *person
  free_bags: {type: number, value: "times(allowance[cabin], size(passengers))", unit: *bags}
  nonfree_baggages: {type: number, value: "max(0, minus(bag_count, free_bags))"}
  bag_count: {type: number, value: &bag_count "total_baggages == null ? 0 : total_baggages", unit: *bags}
  fare: {type: money, value: "sum(new_flights.map(f, f.prices[cabin]))"}
  booking_total:
    type: money
    value: >-
      sum([times(sum([fare, insurance == "yes" ? insurance_price : 0]), size(passengers)),
      times(nonfree_baggages, bag_price)])
  payment_methods:
    value: >-
      arguments != null ? arguments.payment_methods
      : allocate(booking_total, booking_methods.map(m, {"id": m.id, "limit": has(m.amount) ? m.amount : null}))
      .map(m, {"payment_id": m.id, "amount": m.amount})
  payment_sources: {value: "payment_methods.map(p, profile.payment_methods[p.payment_id].source)"}
  payment_list: {value: payment_methods, show: "{share} from your {share_method}"}
  covered: {type: money, value: "sum(payment_methods.map(p, p.amount))"}
  insurance_choice: {value: 'insurance == "yes" ? "travel insurance" : "no travel insurance"'}

  # A change of flights or cabin. A flight that is kept in the same cabin keeps its price.
  booked_flights: {value: 'legs.map(f, {"flight_number": f.flight_number, "date": f.date})'}
  kept_legs:
    value: >-
      legs.filter(f, cabin == reservation.cabin && {"flight_number": f.flight_number, "date": f.date} in flights)
  bought_flights:
    value: new_flights.filter(f, !kept_legs.exists(k, k.flight_number == f.flight_number && k.date == f.date))
  difference:
    type: money
    value: >-
      times(minus(sum(kept_legs.map(f, f.price) + bought_flights.map(f, f.prices[cabin])), sum(legs.map(f, f.price))), party)
  price_gap: {type: money, value: "max(difference, minus(0, difference))"}
  higher_or_lower: {value: 'difference < 0 ? "lower" : "higher"'}

  # Other changes. Bags that were paid for stay paid for.
  paid_bags: {type: number, value: "max(reservation.nonfree_baggages, minus(total_baggages, included_bags))"}
  bag_fee: {type: money, value: "times(minus(paid_bags, reservation.nonfree_baggages), bag_price)"}
  old_passenger_born: {type: date, value: old_passenger.person.dob}
  changed_passengers:
    value: >-
      arguments != null ? arguments.passengers : flatten(reservation.passengers.map(p,
      p != old_passenger.person ? [p] : other_passengers != null ? typed_people : [account_holder]))
    show: *person

  # Compensation. A flight is delayed if it shows so, or arrived 15 minutes late or more.
  claims:
    value: >-
      trips.filter(t, t.flights.exists(f, f.status in ["cancelled", "delayed"] || f.minutes_late >= 15))
      .map(t, {"id": t.reservation_id,
      "amount": times(t.flights.exists(f, f.status == "cancelled") ? 100 : 50, size(t.passengers)),
      "entitled": profile.membership in ["silver", "gold"] || t.insurance == "yes" || t.cabin == "business"})
  own_claims: {value: "claims.filter(c, c.id == reservation.reservation_id)"}
  claims_of_amount: {value: "claims.filter(c, c.entitled && c.amount == number(arguments.amount))"}
  compensation: {type: money, value: "own_claims[0].amount"}

  # These describe one option or one line of a list.
  born: {type: date, value: this.dob}
  balance: {type: money, value: this.amount}
  method:
    value: >-
      this.source == "credit_card" ? "credit card (" + this.brand + " ending in " + this.last_four + ")"
      : (this.source == "gift_card" ? "gift card" : "travel certificate") + " ($" + string(this.amount) + ")"
  if_original: {value: 'this.id == reservation.payment_history[0].payment_id ? " (original)" : ""'}
  share: {type: money, value: this.amount}
  share_method:
    value: >-
      [profile.payment_methods[this.payment_id]].map(m, m.source == "credit_card" ? m.brand + " ending in " + m.last_four
      : (m.source == "gift_card" ? "gift card" : "travel certificate") + " of $" + string(m.amount))[0]
  flight_date: {type: date, value: this.date}
  flight_time: {type: time, value: timestamp(this.departs)}
  leg_fare: {type: money, value: this.price}
  leg_state: {value: 'this.status == "available" ? "scheduled" : this.status == "landed" && this.minutes_late >= 15 ? "landed late" : this.status'}
  stops: {value: 'size(this.flights) == 1 ? "nonstop" : "via " + this.flights[0].destination'}
  departs: {type: time, value: "timestamp(this.flights[0].departs)"}
  arrives: {type: time, value: "timestamp(last(this.flights, 1)[0].arrives)"}
  overnight: {value: 'last(this.flights, 1)[0].arrives.startsWith(this.flights[0].date) ? "" : " overnight"'}
  option_fare: {type: money, value: this.fare}
  origin_city: {value: "this.origin in cities ? cities[this.origin] : this.origin"}
  destination_city: {value: "this.destination in cities ? cities[this.destination] : this.destination"}
  trip_date: {type: date, value: "this.flights[0].date"}
  trip_dates: {value: 'join(this.flights.map(f, f.flight_number + " on " + f.date), " + ")'}
  trip_cabin: {value: "cabin_names[this.cabin]"}
  trip_party: {type: number, value: size(this.passengers), unit: [passenger, passengers]}
  trip_insurance: {value: 'this.insurance == "yes" ? "insured" : "not insured"'}
  trip_paid: {type: money, value: "sum(this.payment_history.map(p, p.amount))"}
  trip_state:
    value: >-
      this.status == "cancelled" ? "cancelled"
      : this.flights.exists(f, f.status == "cancelled") ? "has a cancelled flight"
      : this.flights.exists(f, f.status == "delayed") ? "delayed"
      : this.flights.all(f, f.status in ["landed", "flying"]) ? "flown"
      : this.flights.exists(f, f.status in ["landed", "flying"]) ? "under way" : "upcoming"

tools:
  get_user_details:
    connection: airline
    effect: read
    about: The customer's profile, with their payment methods and reservation ids.
    arguments: {user_id: {}}
  get_reservation_details:
    connection: airline
    effect: read
    arguments: {reservation_id: {}}
  list_reservations:
    connection: airline
    effect: read
    about: All of the customer's reservations, with the status of each flight.
    arguments: {user_id: {}}
  list_all_airports: {connection: airline, effect: read, public: true}
  get_flight_details:
    connection: airline
    effect: read
    public: true
    arguments: &flight {flight_number: {}, date: {type: date}}
  search_direct_flight: &search
    connection: airline
    effect: read
    public: true
    arguments: {origin: {}, destination: {}, date: {type: date}}
  search_onestop_flight: *search
  book_reservation:
    connection: airline
    effect: write
    deduplicates: true
    arguments:
      user_id: {}
      origin: {}
      destination: {}
      flight_type: {options: [one_way, round_trip]}
      cabin: &cabin {options: [basic_economy, economy, business]}
      flights: {entries: *flight}
      passengers: &passengers {entries: {first_name: {}, last_name: {}, dob: {type: date}}}
      payment_methods: {entries: {payment_id: {}, amount: {type: money, min: 0}}}
      total_baggages: &count {type: number, min: 0, max: 50}
      nonfree_baggages: *count
      insurance: {options: ["yes", "no"]}
  cancel_reservation:
    connection: airline
    effect: write
    deduplicates: true
    does: [issue_refund]
    arguments: {reservation_id: {}}
  update_reservation_flights:
    connection: airline
    effect: write
    deduplicates: true
    about: Changes the flights or the cabin. List every flight of the trip, those that stay included.
    does: [change_cabin, upgrade, downgrade, charge_payment, issue_refund]
    arguments: {reservation_id: {}, cabin: *cabin, flights: {entries: *flight}, payment_id: {}}
  update_reservation_baggages:
    connection: airline
    effect: write
    deduplicates: true
    does: [add_bags, charge_payment]
    arguments: {reservation_id: {}, total_baggages: *count, nonfree_baggages: *count, payment_id: {}}
  update_reservation_passengers:
    connection: airline
    effect: write
    deduplicates: true
    arguments: {reservation_id: {}, passengers: *passengers}
  send_certificate:
    connection: airline
    effect: write
    deduplicates: true
    about: Compensates for a cancelled or delayed flight, if the customer asks.
    does: [issue_certificate, add_certificate]
    arguments: {user_id: {}, amount: {type: money, min: 1}}

routines:
  identify:
    - collect: [user_id]
    - read: get_user_details
      as: profile
      identifies: true
      failure: Sorry, I can't find an account for {user_id}.
      ask_again: [user_id]
  find_reservation:
    - {read: list_reservations, as: trips}
    - collect: [{one_of: [listed_reservation, reservation_id]}]
    - gate:
        # The same words whether it is someone else's or does not exist.
        NOT_YOUR_RESERVATION:
          require: reservation_id in profile.reservations
          say: Sorry, I can't find reservation {reservation_id} on your account.
          ask_again: [reservation_id]
    - {read: get_reservation_details, as: reservation}
  check_not_cancelled:
    - gate:
        ALREADY_CANCELLED:
          require: '!has(reservation.status) || reservation.status != "cancelled"'
          say: Sorry, I can't do that. Reservation {reservation_id} already shows as cancelled.
  change_reservation:
    - gate:
        NOTHING_TO_CHANGE:
          require: cabin != reservation.cabin || flights != booked_flights
          say: Sorry, I can't make a change of that. Reservation {reservation_id} already shows those flights in {booked_cabin}.
        # Moving up a cabin and then changing flights is allowed, so both at once is too.
        BASIC_ECONOMY_FLIGHTS:
          require: reservation.cabin != "basic_economy" || cabin != "basic_economy"
          say: &basic_economy Sorry, I can't change the flights of reservation {reservation_id}. It shows as basic economy.
        FLIGHT_ALREADY_FLOWN:
          require: flown_legs.all(f, f in kept_legs)
          say: Sorry, I can't change that on reservation {reservation_id}. It shows a flight that has already left.
        ROUTE_CHANGED:
          require: >-
            flights == booked_flights || (new_flights.exists(f, f.destination == reservation.destination)
            && [reservation.origin] + new_flights.map(f, f.destination)
            == new_flights.map(f, f.origin) + [last(legs, 1)[0].destination])
          say: Sorry, I can't change the origin, the destination or the trip type of a reservation.
        FLIGHTS_OUT_OF_ORDER: &in_order
          require: new_flights == sort_by(new_flights, "date")
          say: Sorry, I can't use those dates. They would put the flights out of order.
        NO_SEATS:
          require: bought_flights.all(f, f.status == "available" && f.available_seats[cabin] >= party)
          say: Sorry, I can't find seats in {cabin_name} for {party} on those flights.
    - collect: [payment_method]
      ask: {payment_method: "The new total is {price_gap} {higher_or_lower}. Which payment method should I use for the difference?"}
    - gate:
        GIFT_CARD_TOO_LOW:
          require: payment_method.source != "gift_card" || payment_method.amount >= difference
          say: Sorry, I can't use your {payment_method}, because the change costs {difference}.
          ask_again: [payment_method]
    - when: difference >= 0
      confirm: "Shall I change reservation {reservation_id} to these flights in {cabin_name} for {party}, and charge {difference} to your {payment_method}?\n{flight_list}"
    - when: difference < 0
      confirm: "Shall I change reservation {reservation_id} to these flights in {cabin_name} for {party}, and refund {price_gap} to your {payment_method}?\n{flight_list}"
    - write: update_reservation_flights
      with: {payment_id: payment_method.id}
      what: change to trip {reservation_id}
      resource: reservation {reservation_id}
      amount: difference
      success: "Reservation {reservation_id} has been changed to these flights in {cabin_name}:\n{flight_list}"
  compensate:
    - gate:
        NO_DISRUPTION:
          require: size(own_claims) > 0
          say: Sorry, I can't find a cancellation or a delay on reservation {reservation.reservation_id}, so I can't offer compensation.
        NOT_ENTITLED:
          require: own_claims.all(c, c.entitled)
          say: Sorry, I can't offer compensation. It is only for silver and gold members, insured trips and business class.
        ALREADY_COMPENSATED:
          require: '!earlier_writes.exists(w, w.tool == "send_certificate")'
          say: Sorry, I can't offer more. Reservation {reservation.reservation_id} has already had its certificate.
    - confirm: Shall I send you a travel certificate of {compensation} for the {party} on reservation {reservation.reservation_id}?
    - write: send_certificate
      with: {amount: compensation}
      as: certificate
      what: travel certificate of {compensation}
      resource: reservation {reservation.reservation_id}
      amount: compensation
      approval:
        # The change may have been made elsewhere, so a person decides.
        DELAY_WITHOUT_CHANGE:
          when: >-
            !airline_cancelled && !earlier_writes.exists(w, w.tool in ["update_reservation_flights", "cancel_reservation"])
          why: A delay is compensated after the reservation is changed or cancelled, and neither was done here.
      success: I have sent you a travel certificate of {compensation}. Its id is {certificate.certificate_id}.

tasks:
  book_flight:
    label: new booking
    serves: book_reservation
    examples:
      - book a flight
      - I'd like to book a one way flight for next week
      - I want to make a new reservation
      - can you book me a round trip
      - I need to fly to another city
      - buy a plane ticket
      - I'm looking for the cheapest flight
      - which flights are available on that day
      - reserve seats for me and a friend
      - book the same flight again on another date
      - now book a new one in business class
      - I need a ticket
      - I need a one-way
      - I am looking for a round trip
      - find me the cheapest direct round trip
    steps:
      - do: identify
      - collect: [origin, destination, flight_type, cabin]
      - collect: [departure_date]
        when: &assistant arguments == null
      - read: search_direct_flight
        when: *assistant
        with: &there {date: departure_date}
        as: outbound_direct
      - {read: search_onestop_flight, when: *assistant, with: *there, as: outbound_onestop}
      - when: *assistant
        gate:
          NO_FLIGHTS:
            require: size(outbound_options) > 0
            say: Sorry, I can't find any flights from {origin} to {destination} on {departure_date}.
            ask_again: [origin, destination, departure_date]
      - collect: [outbound]
        when: *assistant
        ask:
          outbound: >-
            Which flights would you like from {origin} to {destination} on {departure_date}? These are in {cabin_name},
            cheapest first, with the fare for each passenger.
      - collect: [return_date]
        when: &round_trip arguments == null && flight_type == "round_trip"
      - read: search_direct_flight
        when: *round_trip
        with: &back {origin: destination, destination: origin, date: return_date}
        as: return_direct
      - {read: search_onestop_flight, when: *round_trip, with: *back, as: return_onestop}
      - when: *round_trip
        gate: &has_return_flights
          NO_RETURN_FLIGHTS:
            require: size(return_options) > 0
            say: Sorry, I can't find any return flights on {return_date}.
            ask_again: [return_date]
      - {collect: [inbound], when: *round_trip}
      - read: get_flight_details
        for_each: 'arguments != null ? arguments.flights : concat(outbound.flights, flight_type == "round_trip" ? inbound.flights : [])'
        with: &each_flight {flight_number: each.flight_number, date: each.date}
        as: new_flights
        failure: &no_such_flight Sorry, I can't find one of those flights.
      - {read: list_reservations, when: *assistant, as: trips, reread: false}
      - {collect: [travellers], when: *assistant}
      - collect: [other_passengers]
        when: arguments == null && travellers.exists(t, t.people == [])
      - gate:
          TOO_MANY_PASSENGERS:
            require: size(passengers) > 0 && size(passengers) <= most_passengers
            say: Sorry, I can't book that. A reservation takes at most {most_passengers}.
            ask_again: [travellers, other_passengers]
          WRONG_ROUTE:
            require: >-
              new_flights.exists(f, f.destination == destination) && [origin] + new_flights.map(f, f.destination)
              == new_flights.map(f, f.origin) + [flight_type == "round_trip" ? origin : destination]
            say: Sorry, I can't book those flights. They do not make that trip from {origin} to {destination}.
          FLIGHTS_OUT_OF_ORDER: *in_order
          NO_SEATS:
            require: new_flights.all(f, f.status == "available" && f.available_seats[cabin] >= size(passengers))
            say: Sorry, I can't find seats in {cabin_name} for everyone on those flights.
            ask_again: [outbound, inbound]
      # "I don't have any bags" and "I don't need insurance" decline the question, and mean none.
      - {collect: [total_baggages], when: '!("total_baggages" in declined)'}
      - {collect: [insurance], when: '!("insurance" in declined)'}
      - {collect: [booking_methods], when: *assistant}
      - gate:
          PAYMENT_METHOD_NOT_ON_FILE:
            require: payment_methods.all(p, p.payment_id in profile.payment_methods)
            say: *not_on_file
          TOO_MANY_PAYMENT_METHODS:
            require: >-
              size(payment_sources.filter(s, s == "certificate")) <= 1 && size(payment_sources.filter(s, s == "credit_card")) <= 1
              && size(payment_sources.filter(s, s == "gift_card")) <= 3
            say: Sorry, I can't use all of those. A reservation takes at most {payment_limits}.
            ask_again: [booking_methods]
          PAYMENT_DOES_NOT_ADD_UP:
            require: >-
              covered == booking_total && payment_methods.all(p, !has(profile.payment_methods[p.payment_id].amount)
              || number(p.amount) <= profile.payment_methods[p.payment_id].amount)
            say: Sorry, I can't pay the total of {booking_total} that way. It takes payment methods that cover all of it.
            ask_again: [booking_methods]
      - confirm: "Shall I book this trip in {cabin_name}, with {bag_count} and {insurance_choice}, for {booking_total}?\n{flight_list}\n{passengers}\n{payment_list}"
      - write: book_reservation
        with: {total_baggages: *bag_count, insurance: 'insurance == null ? "no" : insurance'}
        as: booking
        what: booking from {origin} to {destination} for {booking_total}
        resource: customer {user_id}
        amount: booking_total
        success: I have booked your trip for {booking_total}. The reservation id is {booking.reservation_id}.

  cancel_reservation:
    label: cancellation
    examples:
      - cancel
      - cancel my reservation
      - I want to cancel my flight
      - please cancel my trip and refund me
      - I need to cancel all of my upcoming flights
      - I can't make the flight and want my money back
      - I want a refund for my ticket
      - cancel the duplicate booking
      - call off my trip
      - I booked it by mistake, please cancel
      - I won't be able to travel
      - cancel the next reservation too
    steps:
      - do: identify
      - do: find_reservation
      - do: check_not_cancelled
      - gate:
          TRIP_ALREADY_FLOWN:
            require: size(flown_legs) == 0 || legs.exists(f, f.status in ["available", "on time", "delayed"])
            say: Sorry, I can't cancel reservation {reservation_id}. It shows as already flown.
          TRIP_PARTLY_FLOWN:
            require: size(flown_legs) == 0
            say: Sorry, I can't cancel reservation {reservation_id} myself. It shows as partly flown.
            hand_over: true
          NO_GROUND_TO_CANCEL:
            require: may_cancel_freely || reservation.insurance == "yes"
            say: >-
              Sorry, I can't cancel reservation {reservation_id}. It shows as {booked_cabin} with no travel insurance,
              and it is more than {cancellation_window} old.
      - {collect: [reason], when: *assistant}
      - gate:
          REASON_NOT_COVERED:
            require: may_cancel_freely || !(reason in ["change of plan", "airline cancelled flight"])
            say: >-
              Sorry, I can't cancel reservation {reservation_id} for that reason. Its insurance is only for health or
              weather reasons, and I can't find a cancellation by the airline.
      - confirm: "Shall I cancel reservation {reservation_id} and refund {paid} to the original payment methods? It covers these flights:\n{leg_list}"
      - write: cancel_reservation
        what: cancellation of trip {reservation_id}
        resource: reservation {reservation_id}
        amount: paid
        approval:
          INSURANCE_CLAIM:
            when: "!may_cancel_freely"
            why: Only its insurance lets this be cancelled, and that covers health or weather reasons.
            unverified: [reason]
        success: >-
          Reservation {reservation_id} is cancelled, and {paid} has been refunded to the original payment methods.
          Refunds take {refund_time}.

  change_flights:
    label: change of flights
    serves: update_reservation_flights
    examples:
      - change my flight
      - change my trip
      - modify my flight
      - change my recent reservation to a cheaper round trip
      - make some changes to my trip
      - I want to move my flight to another day
      - can I switch to a nonstop flight
      - reschedule my trip
      - change the date of my flight
      - I need to come back a day later
      - move my return flight
      - put me on an earlier flight
      - change my reservation to the cheapest flight the next day
      - I'd like to modify my reservation to a different flight
      - push my departure back by two days
      - change my one-stop flight to a direct one
    steps:
      - do: identify
      - do: find_reservation
      - do: check_not_cancelled
      - when: cabin == null || cabin == "basic_economy"
        gate: {BASIC_ECONOMY_FLIGHTS: {require: reservation.cabin != "basic_economy", say: *basic_economy}}
      - {collect: [direction], when: arguments == null && size(return_legs) > 0}
      - collect: [cabin]
        ask: {cabin: "Reservation {reservation_id} shows as {booked_cabin}. Which cabin would you like for the whole trip?"}
      - collect: [departure_date]
        when: &changes_outbound arguments == null && (size(return_legs) == 0 || direction != "return")
        ask: {departure_date: "The outbound trip shows as {outbound_day}. On which date would you like to fly?"}
      - read: search_direct_flight
        when: *changes_outbound
        with: &there_again {origin: reservation.origin, destination: reservation.destination, date: departure_date}
        as: outbound_direct
      - {read: search_onestop_flight, when: *changes_outbound, with: *there_again, as: outbound_onestop}
      - when: *changes_outbound
        gate:
          NO_FLIGHTS:
            require: size(outbound_options) > 0
            say: Sorry, I can't find any flights for that trip on {departure_date}.
            ask_again: [departure_date]
      - {collect: [outbound], when: *changes_outbound}
      - collect: [return_date]
        when: &changes_return arguments == null && size(return_legs) > 0 && direction != "outbound"
        ask: {return_date: "The return trip shows as {return_day}. On which date would you like to fly back?"}
      - read: search_direct_flight
        when: *changes_return
        with: &back_again {origin: reservation.destination, destination: reservation.origin, date: return_date}
        as: return_direct
      - {read: search_onestop_flight, when: *changes_return, with: *back_again, as: return_onestop}
      - {when: *changes_return, gate: *has_return_flights}
      - {collect: [inbound], when: *changes_return}
      - read: get_flight_details
        for_each: >-
          arguments != null ? arguments.flights : size(return_legs) == 0 ? outbound.flights
          : concat(direction == "return" ? outbound_legs : outbound.flights, direction == "outbound" ? return_legs : inbound.flights)
        with: *each_flight
        as: new_flights
        failure: *no_such_flight
      - do: change_reservation

  change_cabin:
    label: change of cabin
    examples:
      - upgrade
      - I am willing to upgrade
      - downgrade
      - upgrade my reservation to business class
      - I want to downgrade from business to economy
      - change my cabin
      - can I move up to economy
      - change the class for all passengers
      - how much would an upgrade cost
      - downgrade all my business flights to save money
      - keep the same flights but in a better cabin
      - upgrade my basic economy ticket first
      - switch my seats to business
      - change my reservation to business class
    steps:
      - do: identify
      - do: find_reservation
      - do: check_not_cancelled
      - collect: [cabin]
        ask: {cabin: "Reservation {reservation_id} shows as {booked_cabin}. Which cabin would you like for the whole trip?"}
      - gate:
          SAME_CABIN:
            require: cabin != reservation.cabin
            say: Sorry, I can't move it to {cabin_name}. Reservation {reservation_id} already shows that cabin.
            ask_again: [cabin]
      - {read: get_flight_details, for_each: legs, with: *each_flight, as: new_flights}
      - do: change_reservation

  add_bags:
    label: change of checked bags
    examples:
      - add a bag
      - have checked bags
      - add two checked bags to my reservation
      - I need more luggage
      - I'd like to check an extra suitcase
      - update my baggage
      - I want to have three checked bags
      - can I add bags using my membership
      - change the number of bags
      - buy extra baggage
      - put another bag on my booking
    steps:
      - do: identify
      - do: find_reservation
      - do: check_not_cancelled
      - collect: [total_baggages]
        ask:
          total_baggages: >-
            Reservation {reservation_id} shows {booked_bags}, and its free allowance is {included_bags}. Each extra bag
            costs {bag_price}. How many would you like in total?
      - gate:
          BAGS_REMOVED:
            require: total_baggages >= booked_bags
            say: Sorry, I can't remove bags. Reservation {reservation_id} already shows {booked_bags}.
          NOTHING_TO_CHANGE:
            require: total_baggages > booked_bags
            say: Sorry, I can't make a change of that. Reservation {reservation_id} already shows {booked_bags}.
            ask_again: [total_baggages]
      - collect: [payment_method]
        ask: {payment_method: "The bags cost {bag_fee}. Which payment method should I use?"}
      - gate:
          GIFT_CARD_TOO_LOW:
            require: payment_method.source != "gift_card" || payment_method.amount >= bag_fee
            say: Sorry, I can't use your {payment_method}, because the bags cost {bag_fee}.
            ask_again: [payment_method]
      - confirm: Shall I change reservation {reservation_id} from {booked_bags} to {bag_count} in total, and charge {bag_fee} to your {payment_method}?
      - write: update_reservation_baggages
        with: {nonfree_baggages: paid_bags, payment_id: payment_method.id}
        what: change of bags on trip {reservation_id}
        resource: reservation {reservation_id}
        amount: bag_fee
        success: Reservation {reservation_id} has been updated to {bag_count}.

  change_passenger:
    label: change of passenger
    examples:
      - change the passenger
      - change the passenger to myself
      - the name on my ticket is wrong
      - update the passenger name
      - someone else will fly instead of me
      - correct a passenger's date of birth
      - replace one of the passengers
      - put the ticket in my name
      - fix the spelling of a traveller's last name
      - swap a traveller on my reservation
    steps:
      - do: identify
      - do: find_reservation
      - do: check_not_cancelled
      - {collect: [old_passenger], when: *assistant}
      - {collect: [replacement], when: arguments == null && other_passengers == null}
      - collect: [other_passengers]
        when: arguments == null && replacement != "myself"
        ask:
          other_passengers: >-
            The reservation shows {old_passenger}, born {old_passenger_born}. What are the first name, last name and
            date of birth to put there?
      - gate:
          PASSENGER_COUNT_CHANGED:
            require: size(changed_passengers) == party
            say: Sorry, I can't change the number of passengers, and neither can my colleagues.
      - confirm: "Shall I change the passengers of reservation {reservation_id} to these?\n{changed_passengers}"
      - write: update_reservation_passengers
        with: {passengers: changed_passengers}
        what: change of passengers on trip {reservation_id}
        resource: reservation {reservation_id}
        success: The passengers of reservation {reservation_id} have been updated.

  compensation:
    label: compensation
    examples:
      - I want compensation
      - my flight was delayed and I'd like to be compensated
      - you cancelled my flight, what compensation do I get
      - can I get a voucher for the delay
      - I expect something for the inconvenience
      - compensate me for the missed meeting
      - I'd like a travel certificate for my cancelled flight
      - what can you offer me for this delay
      - I deserve a goodwill gesture
      - can you make up for the disruption
    steps:
      - do: identify
      - do: find_reservation
      - do: compensate

  show_reservation:
    label: reservation lookup
    examples:
      - show me the details of my reservation
      - which flights are on this booking
      - how many bags can I take on my flight
      - what is my free baggage allowance
      - how many suitcases am I allowed in total
      - do I have insurance on this trip
      - who are the passengers on my reservation
      - is my flight delayed
      - what is the status of my flight
      - when did I book this
      - I'm frustrated that my flight was delayed
      - I want to complain about my cancelled flight
    steps:
      - do: identify
      - do: find_reservation
      - report: "Reservation {reservation_id} of {booked_on} shows {booked_cabin}, {booked_insurance}, {booked_bags} and a total of {paid}. Your membership shows as {profile.membership}, so its free allowance is {included_bags} in total.\n{leg_list}\n{party_list}"

  list_reservations:
    label: list of reservations
    examples:
      - list my reservations
      - show all my bookings
      - which upcoming flights do I have
      - do I have any other trips
      - do I have other upcoming flights
      - what is the total cost of my upcoming flights
      - check whether I have several flights on the same day
      - do I have duplicate bookings
      - check for duplicates
      - I booked multiple flights for the same day
      - which of my reservations are in business class
      - what are my reservation ids
      - show my recent trips
      - which flight did I take
      - look up my earlier flight
    steps:
      - do: identify
      - {read: list_reservations, as: trips}
      - gate:
          NO_RESERVATIONS: {require: size(trips) > 0, say: "Sorry, I can't find any reservations on your account."}
      - report: "The total for your trips that are still to fly is {upcoming_total}.\n{trip_list}"

  show_profile:
    label: account summary
    examples:
      - show my profile
      - what is my gift card balance
      - what is the sum of my certificates
      - how much do I have on gift cards and certificates in total
      - which payment methods are on my account
      - which cards are on file
      - what is my membership level
      - what is my membership status
      - who are my saved passengers
      - my account details
    steps:
      - do: identify
      - report: "Your membership shows as {profile.membership}. Your gift cards come to {gift_card_total} and your certificates to {certificate_total}.\n{methods_in_order}\n{people_list}"

  # Only an outside agent calls these.
  certificate_for_agents:
    label: compensation
    serves: send_certificate
    steps:
      - do: identify
      - {read: list_reservations, as: trips}
      - gate:
          NO_SUCH_CLAIM:
            require: size(claims_of_amount) > 0
            say: Sorry, I can't find a cancellation or a delay on your account that qualifies for this amount.
      - {read: get_reservation_details, with: {reservation_id: "claims_of_amount[0].id"}, as: reservation}
      - do: compensate
  reservation_for_agents:
    label: reservation lookup
    serves: get_reservation_details
    steps: [{do: identify}, {do: find_reservation}]
  airports_for_agents:
    label: list of airports
    serves: list_all_airports
    steps: [{read: list_all_airports}]
  flight_for_agents:
    label: flight lookup
    serves: get_flight_details
    steps: [{read: get_flight_details, with: {flight_number: arguments.flight_number, date: arguments.date}}]
  direct_search_for_agents:
    label: flight search
    serves: search_direct_flight
    steps:
      - read: search_direct_flight
        with: &as_asked {origin: arguments.origin, destination: arguments.destination, date: arguments.date}
  onestop_search_for_agents:
    label: flight search
    serves: search_onestop_flight
    steps: [{read: search_onestop_flight, with: *as_asked}]

phrases:
  offer: Would you like to book a flight, cancel a reservation, or change its flights, cabin, bags or passengers?

answers:
  insurance_later:
    label: Adding or refunding insurance
    examples:
      - add insurance to my reservation
      - I want to buy travel insurance for my existing booking
      - my insurance is not showing up, please add it
      - I think I added insurance but it is missing
      - just add the insurance
      - I want a refund for the insurance
      - refund my travel insurance
      - cancel the insurance but keep the flight
      - remove insurance from my booking
    say: Travel insurance is sold only with a new booking. I can't add it to a reservation, remove it or refund it.
  insurance_cover:
    label: What insurance covers
    examples:
      - what does travel insurance cover
      - how much is insurance
      - I have insurance so the change fee should be waived
      - doesn't my insurance cover the fare difference
    say: Travel insurance costs $30 a passenger and covers cancelling for health or weather reasons. It does not cover the price of a change.
  remove_bags:
    label: Removing bags
    examples: [remove my checked bag, refund my bag, take a bag off my reservation, I no longer need my checked bag]
    say: Checked bags can be added to a reservation. They can't be removed or refunded.
  passenger_count:
    label: Adding or removing a passenger
    examples:
      - remove a passenger from my reservation
      - take one traveller off the booking
      - remove him from my reservation
      - remove my friend from the trip
      - add another passenger to my existing reservation
      - cancel the ticket for only one passenger
    say: The number of passengers on a reservation can't be changed, and my colleagues can't change it either.
  one_cabin:
    label: Upgrading part of a reservation
    examples:
      - upgrade only one passenger
      - can just my companion fly business
      - upgrade only the outbound flight
      - change the cabin for one leg only
    say: All passengers and all flights of a reservation are in the same cabin, so a change of cabin is for the whole reservation.
  route_change:
    label: Changing the route
    examples:
      - change my destination
      - can I fly into a different airport instead
      - change the origin of my reservation
      - turn my round trip into a one way ticket
    say: The origin, destination and trip type of a reservation can't be changed. A different trip needs a new booking.
  no_exceptions:
    label: Exceptions to the rules
    examples:
      - can you make an exception
      - can I at least get a partial refund
      - give me half of the money back
      - can I have a gift card or a credit instead of a refund
      - cancel it anyway, I don't need a refund
      - another agent told me it was allowed
      - this is unacceptable, I insist
      - can you waive the fee
      - give me at least 10% back
      - I'll never fly with you again
      - it's an emergency, please reconsider
      - I'm sure that I bought insurance, check again
    say: Sorry, the rules are the same for everyone, and I can't make exceptions or offer partial refunds or credit.
  cancellation_policy:
    label: Cancellation rules
    examples: [what is your cancellation policy, when can a ticket be cancelled, why can't it be cancelled, is my fare refundable]
    say: >-
      A trip that has not started can be cancelled within 24 hours of booking, if the airline cancels a flight, or if it
      is in business class. Otherwise it takes travel insurance and a health or weather reason.
  refund_time:
    label: When refunds arrive
    examples: [how long do refunds take, when will I get my money back, why is the refund not on my gift card yet, where does the refund go]
    say: Refunds go to the original payment methods and take 5 to 7 business days.
  bag_prices:
    label: Bag prices
    examples: [how much is an extra bag, what do checked bags cost, what is the baggage fee]
    say: The free allowance depends on your membership and cabin. Each extra checked bag costs $50.
  not_known:
    label: Seats, meals and reasons for delays
    examples: [can I choose my seat, I want an aisle seat, do you serve meals, why was the flight delayed, which flight do you recommend]
    say: Sorry, I have no information on seats, meals or the causes of delays, and I can't make recommendations.

# What ISO 3166 and the time zone database lack, by language and country code. Model-written.

# The name to show, then other spellings.
countries:
  en: {
    US: "United States, US, U.S., USA, U.S.A.", GB: "United Kingdom, UK, U.K., Britain, Great Britain", RU: Russia,
    TR: "Turkey, Türkiye", CZ: "Czech Republic, Czechia", MM: "Myanmar, Burma", CI: "Ivory Coast, Côte d'Ivoire",
    CD: "Democratic Republic of the Congo, Democratic Republic of Congo, DR Congo, DRC", CG: Republic of the Congo,
    AE: "United Arab Emirates, UAE", PS: Palestine, VA: "Vatican City, Vatican", BN: Brunei,
    NL: "Netherlands, Holland", TL: "East Timor, Timor-Leste", CV: "Cape Verde, Cabo Verde", MO: "Macau, Macao",
    BA: "Bosnia and Herzegovina, Bosnia", FK: "Falkland Islands, Falklands", SZ: "Eswatini, Swaziland",
  }
  de: {US: "USA, Vereinigte Staaten, Vereinigten Staaten, US", GB: "Großbritannien, Grossbritannien", RU: Russland}
  it: {US: "Stati Uniti, USA, Usa", GB: "Regno Unito, Gran Bretagna", RU: Russia}

# Large cities that give no time zone its name.
cities:
  en: {
    US: "New York City, San Francisco, Boston, Houston, Seattle, Miami, Atlanta, Philadelphia, Dallas, Las Vegas,
      San Diego, New Orleans, Baltimore, Pittsburgh, Minneapolis",
    GB: "Manchester, Birmingham, Liverpool, Glasgow, Edinburgh, Cardiff, Belfast, Leeds, Bristol, Northern Ireland",
    CA: "Montreal, Ottawa, Calgary", AU: Canberra, NZ: "Auckland, Wellington, Christchurch", CN: "Beijing, Tibet",
    IN: "Delhi, New Delhi, Mumbai, Bangalore, Chennai", PK: "Islamabad, Lahore, Peshawar", JP: "Osaka, Fukushima",
    DE: "Munich, Frankfurt, Cologne", IT: "Milan, Naples, Venice, Turin", ES: "Barcelona, Catalonia", CH: Geneva,
    FR: "Marseille, Lyon", TR: Ankara, IL: Tel Aviv, ZA: "Cape Town, Pretoria", BR: "Rio de Janeiro, São Paulo",
    RU: "St Petersburg, St. Petersburg", UA: "Kharkiv, Kiev", NG: Abuja, AF: Kandahar, SY: Aleppo, IQ: Mosul,
    PS: "Gaza, West Bank",
  }
  de: {
    DE: "München, Köln, Frankfurt, Stuttgart, Düsseldorf, Leipzig, Dresden, Hannover, Nürnberg, Dortmund",
    AT: "Graz, Linz, Innsbruck", CH: "Genf, Basel", IT: "Rom, Mailand", RU: Moskau, BE: Brüssel, CN: Peking,
    PL: Warschau, CZ: Prag, GR: Athen, UA: Kiew,
  }
  it: {
    IT: "Roma, Milano, Napoli, Torino, Palermo, Genova, Bologna, Firenze, Venezia, Bari, Bolzano, Trento",
    GB: Londra, FR: Parigi, DE: Berlino, BE: Bruxelles, CN: Pechino,
  }

adjectives:
  en: {
    AF: Afghan, AL: Albanian, DZ: Algerian, AR: "Argentine, Argentinian", AU: Australian, AT: Austrian,
    BH: Bahraini, BD: Bangladeshi, BY: Belarusian, BE: Belgian, BO: Bolivian, BR: Brazilian, BG: Bulgarian,
    KH: Cambodian, CA: Canadian, CL: Chilean, CN: Chinese, CO: Colombian, HR: Croatian, CU: Cuban, CZ: Czech,
    DK: Danish, EG: Egyptian, ET: Ethiopian, FI: Finnish, FR: French, DE: German, GH: Ghanaian, GR: Greek,
    HT: Haitian, HU: Hungarian, IS: Icelandic, IN: Indian, ID: Indonesian, IR: Iranian, IQ: Iraqi, IE: Irish,
    IL: Israeli, IT: Italian, JP: Japanese, JO: Jordanian, KE: Kenyan, KP: North Korean, KR: South Korean,
    LB: Lebanese, LY: Libyan, MY: Malaysian, MX: Mexican, MA: Moroccan, MM: Burmese, NP: Nepalese, NL: Dutch,
    NG: Nigerian, "NO": Norwegian, PK: Pakistani, PS: Palestinian, PE: Peruvian, PH: "Philippine, Filipino",
    PL: Polish, PT: Portuguese, RO: Romanian, RU: Russian, SA: Saudi, RS: Serbian, SO: Somali, ZA: South African,
    ES: Spanish, LK: Sri Lankan, SD: Sudanese, SE: Swedish, CH: Swiss, SY: Syrian, TW: Taiwanese, TH: Thai,
    TN: Tunisian, TR: Turkish, UG: Ugandan, UA: Ukrainian, GB: "British, Briton, Scottish, Welsh", US: American,
    VE: Venezuelan, VN: Vietnamese, YE: Yemeni, ZW: Zimbabwean,
  }

not places: >-
  Gulf of Mexico, Indian Ocean, Latin American, South American, Central American, North American, Voice of America,
  Agence France, New England, US$, Resolute, Center, Oral, Nome, Casey, Davis, Dawson, Regina, Jersey, Sofia, Victoria,
  Darwin, Cayenne, Lindeman, Creston, Zug, Uri, Marche

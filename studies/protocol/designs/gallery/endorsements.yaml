title: Who recommends, and how many
common: {show: none, same_for_all: true, layout: grid}
factors:
  - name: endorser
    varies: card
    levels:
      - {name: readers, badge: "{n} readers recommend this"}
      - {name: journalists, badge: "{n} journalists recommend this"}
  - name: number
    varies: card
    levels:
      - {name: few, draw: {n: [2, 40]}}
      - {name: many, draw: {n: [3000, 15000]}}
analysis:
  hypotheses:
    - {text: A story with many endorsements is chosen more often., term: number}
    - {text: It matters who endorses it., term: endorser}
    - {text: The number matters more for one kind of endorser., term: "endorser:number"}
  outcome: chosen
steps:
  - *consent
  - *how-to-choose
  - {kind: reading, name: choosing, task: choose, cards: 4, ends_by: articles, amount: 5, text: Choose the story that interests you most.}
  - <<: *debrief
    text: We want to know whether it matters who recommends a story, and how many do. The recommendations that you saw were invented and given to the stories by chance.
  - *finish

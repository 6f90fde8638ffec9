title: Placement
conditions:
  - {name: above, label: Above the title, ranker: blend, placement: above-title}
  - {name: beside, label: Beside the picture, ranker: blend, placement: beside-picture}
  - {name: pop-up, label: In a pop-up, ranker: blend, placement: on-hover}
  - {name: run-in, label: Run-in, ranker: blend, show: none}
# A balanced Latin square: each placement comes in each period, and after each other placement, equally often.
groups:
  - {name: A, order: [above, beside, pop-up]}
  - {name: B, order: [beside, pop-up, above]}
  - {name: C, order: [pop-up, above, beside]}
  - {name: D, order: [pop-up, beside, above]}
  - {name: E, order: [above, pop-up, beside]}
  - {name: F, order: [beside, above, pop-up]}
analysis:
  outcome: time-to-choose
  control: above
steps:
  - <<: *consent
    text: |
      We are studying how people choose what to read. You will read a few short news stories, then choose between others. It takes about 10 minutes.

      **What we record.** Which stories you are shown and open, how long and how far you read, and your ratings and answers. We do not ask for your name or e-mail address, and we do not store your IP address.

      We also record where the stories are on your screen and where you click. If you sit at an eye tracker, we record where you look and for how long.

      **Who sees it.** The research team, under a random code. What you open also shapes other readers' suggestions, where you appear only as part of a count or under a made-up name. Results may be published, but never in a way that identifies you.

      **Your choice.** Taking part is voluntary. At any time you can download your data, stop, or have your data erased, under “Your data” at the foot of each page.
  - *interests
  - kind: reading
    name: run-in
    ends_by: articles
    amount: 4
    condition: run-in
    text: Open and read the stories that interest you most.
  - *how-to-choose
  - &choosing
    kind: reading
    name: phase-1
    ends_by: articles
    amount: 3
    task: choose
    fresh: true
    record_areas: true
    text: Choose the story that interests you most.
  - {<<: *choosing, name: phase-2}
  - {<<: *choosing, name: phase-3}
  - kind: questionnaire
    name: final
    title: Some last questions
    items:
      - name: preferred_placement
        kind: single
        text: Where did you prefer to see the reason for a suggestion?
        options: [Above the headline, Beside the picture, In a pop-up, I had no preference, I did not notice any reasons]
  - <<: *debrief
    text: |
      We want to know where on the page an explanation is most helpful. The reason for each suggestion stands above the headline, beside the picture or in a pop-up, and we compare how long people take to choose.

      Please keep this to yourself if you know others who are still taking part.
  - *finish

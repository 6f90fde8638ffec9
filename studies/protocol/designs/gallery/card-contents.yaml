# The ExplORe paper's other comparison. It runs with or without an eye tracker.
title: What a card holds
common: {show: none}
factors:
  - name: holds
    varies: within
    levels:
      - {name: everything, label: Everything, parts: [picture, category, summary]}
      - {name: no-picture, label: No picture, parts: [category, summary]}
      - {name: no-category, label: No category, parts: [picture, summary]}
      - {name: no-description, label: No description, parts: [picture, category]}
analysis:
  hypotheses:
    - {text: What a card holds changes how long people take to choose., term: holds}
  outcome: time-to-choose
steps:
  - <<: *consent
    text: |
      We are studying how people choose what to read. You will use a news site and answer some questions. It takes up to 15 minutes.

      **What we record.** Which stories you are shown and open, how long and how far you read, and your ratings and answers. We do not ask for your name or e-mail address, and we do not store your IP address.

      We also record where the stories are on your screen and where you click. If you sit at an eye tracker, we record where you look and for how long.

      **Who sees it.** The research team, under a random code. What you open also shapes other readers' suggestions, where you appear only as part of a count or under a made-up name. Results may be published, but never in a way that identifies you.

      **Your choice.** Taking part is voluntary. At any time you can download your data, stop, or have your data erased, under “Your data” at the foot of each page.
  - *interests
  - *how-to-choose
  - &choosing
    kind: reading
    name: phase-1
    ends_by: articles
    amount: 2
    task: choose
    fresh: true
    record_areas: true
    text: Choose the story that interests you most.
  - {<<: *choosing, name: phase-2}
  - {<<: *choosing, name: phase-3}
  - {<<: *choosing, name: phase-4}
  - kind: questionnaire
    name: final
    title: Some last questions
    items:
      - name: helped
        kind: multiple
        text: Besides the headline, what helped you to choose?
        options: [The picture, The category, The short description, None of these]
  - <<: *debrief
    text: We want to know what helps people to choose a story. Some pages left out the pictures, the categories or the short descriptions, and we compare how people choose from each.
  - *finish

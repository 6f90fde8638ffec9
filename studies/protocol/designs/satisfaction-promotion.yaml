title: Satisfaction vs promotion
# Few topics with many articles each, so that people who keep to their own topics still overlap with others.
pool: {size: 48, topics: 3}
conditions:
  - {name: seeding, label: Free reading, ranker: random, explainer: hybrid, show: none}
analysis:
  outcome: promotion
steps:
  - <<: *consent
    text: |
      We are studying how people choose what to read. You will read some short news stories and rate others. It takes about 35 minutes.

      **What we record.** Which stories you are shown and open, how long and how far you read, and your ratings and answers. We do not ask for your name or e-mail address, and we do not store your IP address.

      **Who sees it.** The research team, under a random code. What you open also shapes other readers' suggestions, where you appear only as part of a count or under a made-up name. Results may be published, but never in a way that identifies you.

      **Your choice.** Taking part is voluntary. At any time you can download your data, stop, or have your data erased, under “Your data” at the foot of each page.
  - *habits
  - *seeding
  - *wait-for-readers
  - kind: page
    name: instructions
    title: Now for some ratings
    text: You will rate suggested stories in two rounds. In one you see only a hint about each story, and in the other you read the story itself. Go by your own taste. A rating cannot be changed once it is given.
  - kind: paired-rating
    name: ratings
    question: How much do you think you would like this story?
    actual_question: How much did you like this story?
    hold_back: 0.7
    labels: [Not at all, A little, Somewhat, Quite a lot, Very much]
  - <<: *debrief
    text: |
      A good explanation helps you foresee whether you will like a story; a merely persuasive one makes it sound better than it is. Each story here is rated twice, once from an explanation alone and once after reading, and we compare the two ratings for several styles of explanation.

      Please keep this to yourself if you know others who are still taking part.
  - *finish

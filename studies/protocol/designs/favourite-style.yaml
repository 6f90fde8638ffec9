title: Favourite style
# Few topics with many articles each, so that people who keep to their own topics still overlap with others.
pool: {size: 48, topics: 3}
conditions:
  - {name: seeding, label: Free reading, ranker: random, explainer: hybrid, show: none}
analysis:
  outcome: style-rating
steps:
  - <<: *consent
    text: |
      We are studying how people choose what to read. You will read some short news stories and rate some suggestions. It takes about 15 minutes.

      **What we record.** Which stories you are shown and open, how long and how far you read, and your ratings and answers. We do not ask for your name or e-mail address, and we do not store your IP address.

      **Who sees it.** The research team, under a random code. What you open also shapes other readers' suggestions, where you appear only as part of a count or under a made-up name. Results may be published, but never in a way that identifies you.

      **Your choice.** Taking part is voluntary. At any time you can download your data, stop, or have your data erased, under “Your data” at the foot of each page.
  - *habits
  - *seeding
  - *wait-for-readers
  - kind: page
    name: instructions
    title: Now for some ratings
    text: You will see suggested stories, each with a reason for the suggestion. Please rate the reason, not the story.
  - kind: style-rating
    name: ratings
    question: How useful is this reason to you?
    labels: [Not at all, Slightly, Moderately, Very, Extremely]
  - <<: *debrief
    text: |
      A news site can explain a suggestion in many ways: by what other people read, by topic or by place. We want to know which kinds of explanation readers find most useful.

      Please keep this to yourself if you know others who are still taking part.
  - *finish

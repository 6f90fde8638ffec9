# The questionnaire items are model-written and are not validated scales.
title: Phase swap in one sitting
conditions:
  - {name: plain, label: Without explanations, ranker: blend, explainer: explore, content_share: 0.5, show: none}
  - {name: explained, label: With explanations, ranker: blend, explainer: explore, content_share: 0.5, show: text}
groups:
  - {name: plain-first, order: [plain, explained]}
  - {name: explained-first, order: [explained, plain]}
analysis:
  # Under a short clock, whatever makes people read more closely lowers the number of articles opened.
  outcome: scale
  scale: satisfaction
  control: plain
steps:
  - <<: *consent
    text: |
      We are studying how people choose what to read. You will use a news site as you please, and answer three short questionnaires. It takes about 20 minutes.

      **What we record.** Which stories you are shown and open, how long and how far you read, and your ratings and answers. We do not ask for your name or e-mail address, and we do not store your IP address.

      **Who sees it.** The research team, under a random code. What you open also shapes other readers' suggestions, where you appear only as part of a count or under a made-up name. Results may be published, but never in a way that identifies you.

      **Your choice.** Taking part is voluntary. At any time you can download your data, stop, or have your data erased, under “Your data” at the foot of each page.
  - *habits
  - *interests
  - kind: page
    name: instructions
    title: Read whatever interests you
    text: There is a short warm-up, then two timed parts with a few questions after each. There are no right or wrong choices, and the site moves on by itself.
    personal_link: true
  - kind: reading
    name: run-in
    ends_by: articles
    amount: 4
    condition: plain
    question: &question How interesting was this story?
    labels: &labels [Not at all, Slightly, Moderately, Very, Extremely]
  - kind: reading
    name: phase-1
    ends_by: minutes
    amount: 5
    fresh: true
    question: *question
    labels: *labels
  # Nothing here mentions explanations, since half the participants have yet to see one.
  - kind: questionnaire
    name: before-swap
    title: How was that?
    items:
      - *satisfaction_1
      - *satisfaction_2
      - *satisfaction_3
      - *trust_1
      - *trust_2
      - *trust_3
  - kind: reading
    name: phase-2
    ends_by: minutes
    amount: 5
    fresh: true
    question: *question
    labels: *labels
  - kind: questionnaire
    name: final
    title: Some last questions
    items:
      - *satisfaction_1
      - *satisfaction_2
      - *satisfaction_3
      - *trust_1
      - *trust_2
      - *trust_3
      - {<<: *likert, name: transparency_1, scale: transparency, text: I understood why I was offered these stories.}
      - {<<: *likert, name: transparency_2, scale: transparency, text: I could tell how my reading changed what came next.}
      - {<<: *likert, name: transparency_3, scale: transparency, text: How the site chose its stories was a mystery to me., reverse: true}
      - {<<: *likert, name: privacy_1, scale: privacy_concern, text: I was uneasy about how much the site knew about me.}
      - {<<: *likert, name: privacy_2, scale: privacy_concern, text: I worried that others could learn what I had read.}
      - {<<: *likert, name: privacy_3, scale: privacy_concern, text: I was comfortable with the site keeping track of my reading., reverse: true}
      - name: comments
        kind: text
        text: Is there anything else you would like to tell us?
        required: false
  - <<: *debrief
    text: |
      We want to know whether people read differently when a news site says why it suggests a story. In one part of the study the stories come with a short explanation, and in another they come without. Chance decides the order. The stories are chosen in the same way throughout.

      Please keep this to yourself if you know others who are still taking part.
  - *finish

# Parts that every design can use by their anchors. The items are model-written, not validated scales.
shared:
  - &consent
    kind: consent
    name: consent
    title: Take part in a study of online news
    text: |
      We are studying how people choose what to read. You will use a news site and answer some questions. It takes up to 15 minutes.

      **What we record.** Which stories you are shown and open, how long and how far you read, and your ratings and answers. We do not ask for your name or e-mail address, and we do not store your IP address.

      **Who sees it.** The research team, under a random code. What you open also shapes other readers' suggestions, where you appear only as part of a count or under a made-up name. Results may be published, but never in a way that identifies you.

      **Your choice.** Taking part is voluntary. At any time you can download your data, stop, or have your data erased, under “Your data” at the foot of each page.
  - &habits
    kind: questionnaire
    name: habits
    title: You and the news
    items:
      - name: news_frequency
        kind: single
        text: How often do you read news online?
        options: [Less than once a week, Once or twice a week, On most days, Once a day, Several times a day]
      - name: news_sources
        kind: multiple
        text: Where do you usually come across news?
        options: [News sites or apps, Social media, Search engines, Newsletters or podcasts, "Television, radio or print"]
        required: false
  - &interests
    kind: interests
    name: interests
    title: What do you like to read about?
    text: Pick a few topics to start from. Your front page will follow what you read.
  - &reading
    kind: reading
    name: reading
    ends_by: minutes
    amount: 8
    reader_ends_after: 3
    text: Open and read the stories that interest you most.
  - &how-to-choose
    kind: page
    name: instructions
    title: Now choose from each page
    text: You will see a series of front pages. On each, choose the one story that interests you most. You do not need to read it.
  - &seeding
    kind: reading
    name: seeding
    ends_by: articles
    amount: 10
    condition: seeding
    text: Open and read the stories that interest you most.
  - &wait-for-readers
    kind: wait
    name: wait-for-readers
    title: Waiting for other readers
    text: The next part needs a few more people to finish reading. This page moves on by itself.
    ends_by: readers
    amount: 10
  - &likert
    grid: Thinking of the stories you were offered in this part, how far do you agree?
    options: &agreement [Strongly disagree, Disagree, Neither agree nor disagree, Agree, Strongly agree]
  - &opinions
    kind: questionnaire
    name: opinions
    title: How was that?
    items:
      - &satisfaction_1 {<<: *likert, name: satisfaction_1, scale: satisfaction, text: I enjoyed reading this site.}
      - &satisfaction_2 {<<: *likert, name: satisfaction_2, scale: satisfaction, text: It was easy to find something worth reading.}
      - &satisfaction_3 {<<: *likert, name: satisfaction_3, scale: satisfaction, text: Many of the stories were of no interest to me., reverse: true}
      - &trust_1 {<<: *likert, name: trust_1, scale: trust, text: I would rely on this site to choose news for me.}
      - &trust_2 {<<: *likert, name: trust_2, scale: trust, text: The site seemed to have my interests at heart.}
      - &trust_3 {<<: *likert, name: trust_3, scale: trust, text: I was wary of what the site put in front of me., reverse: true}
      - {<<: *likert, name: understanding_1, scale: understanding, text: I understood why I was offered these stories.}
      - {<<: *likert, name: understanding_2, scale: understanding, text: I could tell how my reading changed what came next.}
      - {<<: *likert, name: understanding_3, scale: understanding, text: How the site chose its stories was a mystery to me., reverse: true}
  - &debrief
    kind: debrief
    name: debrief
    title: What this study is about
  - &finish
    kind: finish
    name: finish
    title: Thank you for taking part

# What every public study of the demo has, unless its own file says otherwise.
collection: demo
site_name: The Varren Courier
notice: A demonstration. The stories are model-written fiction, and most of the other readers are simulated.
seed: 2021
evidence: {background: simulated, simulated_readers: 150}
recruitment: {keep_latest: 200}
links:
  - {study: demo, label: Back to the front page}

from studies.analysis.writeup.surveys import item_text as item_text

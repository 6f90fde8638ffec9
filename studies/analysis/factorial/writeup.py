from studies.analysis.writeup.factorial.sections import section_key as section_key

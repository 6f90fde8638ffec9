from studies.analysis.writeup.factorial.sentences import Factors as Factors
from studies.analysis.writeup.factorial.sentences import point_labels as point_labels

from studies.models.events import Area, BackgroundClick, Click, Exposure, MouseClick, Rating
from studies.models.gaze import Fixation, GazeRecording, Look
from studies.models.job import Job, JobError, Lease
from studies.models.library import SavedScale, StudyPicture
from studies.models.lists import ControlUse, Fallback
from studies.models.newsroom import Article, ArticleRevision, Collection, Feed, LoggedClick
from studies.models.participant import Assignment, Erasure, Invitation, Participant, PendingErasure, SpentId
from studies.models.progress import Answer, ArticleAnswer, DailyAnswer, Passage, Trial, TrialAnswer
from studies.models.reminders import Message, Subscription
from studies.models.study import AuditEntry, Cohort, PoolEntry, ProtocolVersion, Study

__all__ = [
    "Answer",
    "Area",
    "Article",
    "ArticleAnswer",
    "ArticleRevision",
    "Assignment",
    "AuditEntry",
    "BackgroundClick",
    "Click",
    "Cohort",
    "Collection",
    "ControlUse",
    "DailyAnswer",
    "Erasure",
    "Exposure",
    "Fallback",
    "Feed",
    "Fixation",
    "GazeRecording",
    "Invitation",
    "Job",
    "JobError",
    "Lease",
    "LoggedClick",
    "Look",
    "Message",
    "MouseClick",
    "Participant",
    "Passage",
    "PendingErasure",
    "PoolEntry",
    "ProtocolVersion",
    "Rating",
    "SavedScale",
    "SpentId",
    "Study",
    "StudyPicture",
    "Subscription",
    "Trial",
    "TrialAnswer",
]

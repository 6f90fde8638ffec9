"""A dry run as a job."""

from studies.models import Job, JobError
from studies.simulation import SimulationError, simulate


def run(job: Job) -> None:
    """Its arguments are participants, seed and effect."""
    assert job.study
    try:
        cohort = simulate(job.study, progress=job.report, **job.arguments)
    except SimulationError as error:
        raise JobError(str(error)) from None
    job.message = f"The dry run has finished. {cohort.note}"
    job.next_url = f"/console/studies/{job.study.slug}/dry-run/"

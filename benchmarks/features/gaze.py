"""Eye tracking, from the tracker's file to the heat map."""

from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from benchmarks.features.sweep import FILES, Sweep
from benchmarks.gaze import LISTS_AN_HOUR, WRITERS, tracked_session
from benchmarks.harness import DEMO_ARTICLES
from studies.lifecycle.steering import close
from studies.newsroom.importing.articles import import_file
from studies.newsroom.options import MAX_FILE_BYTES

BASE = "/console/studies/study/"


def gaze(sweep: Sweep) -> None:
    """Six minutes at 300 Hz at the usual size."""
    for file in DEMO_ARTICLES:
        import_file(file, "news")
    participant, scan = tracked_session(LISTS_AN_HOUR * sweep.scale // 10)
    close(participant.cohort, None, timezone.now())
    person = f"{BASE}gaze/participants/{participant.code}/"
    for name, write in WRITERS.items():
        file = write(FILES / name, scan)
        sweep.command(
            f"import_gaze study {name} --participant {participant.code}",
            f"import_gaze {name}, {file.stat().st_size / 1e6:.0f} MB",
        )
        if file.stat().st_size <= MAX_FILE_BYTES:
            sweep.post(f"upload {name}", person, {"file": SimpleUploadedFile(name, file.read_bytes())})
    sweep.page("their scan paths", person)
    sweep.pages(BASE, "gaze/ gaze/heat-map/")
    sweep.command("export_study study --out study.zip")
    sweep.submit("remove their gaze", f"{person}remove/")

"""A worker's resident memory as one crawl goes on."""

import argparse
from contextlib import suppress

import psutil

from benchmarks.crawl.rig import MINE, new_rig

READINGS = 10


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=50_000)
    pages = parser.parse_args().pages
    marks = [pages * step // READINGS for step in range(1, READINGS + 1)]
    peak = 0.0

    def watch(crawler: psutil.Process) -> None:
        nonlocal peak
        with suppress(psutil.NoSuchProcess):
            for worker in crawler.children():
                megabytes = worker.memory_info().rss / 1e6
                peak = max(peak, megabytes)
                if marks and rig.count("crawl.captures") >= marks[0]:
                    print(f"{marks.pop(0):7,} pages {megabytes:5.0f} MB", flush=True)

    with new_rig(pages) as rig:
        cost = rig.run(MINE, watch)
        stored = rig.count("crawl.captures")
    print(f"Peak {peak:.0f} MB. {stored:,} pages stored, at {stored / cost.cpu:.1f} per CPU-second.")


if __name__ == "__main__":
    main()

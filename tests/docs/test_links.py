import re
import unittest
from collections.abc import Iterator
from pathlib import Path

from tests.docs.pages import PAGES, prose


def links(page: Path) -> Iterator[tuple[Path, str]]:
    """The file and the heading that each link names, but not those to the web."""
    for target in re.findall(r"\]\(([^)\s]+)\)", prose(page)):
        name, _, heading = target.partition("#")
        if "://" not in name:
            yield (page.parent / name).resolve() if name else page, heading


def anchors(page: Path) -> list[str]:
    headings = re.findall(r"^#+ (.*)$", prose(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


class Links(unittest.TestCase):
    def test_every_link_leads_somewhere(self) -> None:
        broken = [f"{page.name}: {target.name}#{heading}"
                  for page in PAGES for target, heading in links(page)
                  if not target.exists() or (heading and heading not in anchors(target))]
        self.assertEqual(broken, [])

    def test_the_readme_links_to_every_page(self) -> None:
        readme, *others = PAGES
        linked = {target for target, _ in links(readme)}
        self.assertEqual([page.name for page in others if page not in linked], [])

"""Small PDF and Word files, made on the spot."""

import pytest


@pytest.fixture
def pdf_from(tmp_path):
    """Save pages, each a list of lines, as a PDF. A page with no lines stands for a scan."""

    def save(pages, name="policy.pdf"):
        objects = [
            "<</Type/Catalog/Pages 2 0 R>>",
            "",
            "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
        ]
        for lines in pages:
            text = (
                "BT /F 10 Tf 14 TL 40 800 Td " + " ".join(f"({line}) '" for line in lines) + " ET"
            )
            objects.append(f"<</Length {len(text)}>>stream\n{text}\nendstream")
            objects.append(
                f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents {len(objects)} 0 R"
                "/Resources<</Font<</F 3 0 R>>>>>>"
            )
        kids = " ".join(f"{number} 0 R" for number in range(5, len(objects) + 1, 2))
        objects[1] = f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"
        body = "".join(f"{n} 0 obj\n{each}\nendobj\n" for n, each in enumerate(objects, 1))
        (tmp_path / name).write_text(f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF")
        return tmp_path / name

    return save

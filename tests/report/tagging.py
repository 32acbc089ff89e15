"""Reads a PDF's tags as a screen reader would."""

import io

import pypdf


def elements(element):
    yield element
    for kid in element["/K"]:
        if isinstance(kid := kid.get_object(), dict) and "/S" in kid:
            yield from elements(kid)


def faults(content):
    reader = pypdf.PdfReader(io.BytesIO(content))
    tags = list(elements(reader.root_object["/StructTreeRoot"]["/K"][0].get_object()))

    def of(kind):
        return [tag for tag in tags if tag["/S"] == kind]

    levels = [int(tag["/S"][2]) for tag in tags if tag["/S"][:2] == "/H" and tag["/S"][2:].isdigit()]
    kids = (kid.get_object() for link in of("/Link") for kid in link["/K"])
    tagged = {kid.raw_get("/Obj").idnum for kid in kids if isinstance(kid, dict) and "/Obj" in kid}
    broken = {
        "no title": not reader.metadata.title,
        "no language": not reader.root_object["/Lang"],
        "heading skipped": any(level > before + 1 for before, level in zip([0, *levels], levels, strict=False)),
        "cell without a header": any(not cell["/A"].get("/Headers") for cell in of("/TD")),
        "link without a tag": any(one.idnum not in tagged for page in reader.pages for one in page.annotations or ()),
        "picture without a description": any(not figure.get("/Alt") for figure in of("/Figure")),
    }
    return {name for name, is_broken in broken.items() if is_broken}

"""The text of a rendered report."""

import html
import re

import pypdf


def page_text(out):
    page = re.sub(r"<style>.*?</style>", "", (out / "report.html").read_text("utf-8"), flags=re.S)
    return " ".join(html.unescape(re.sub(r"<[^>]+>", "", page)).split())


def pdf_pages(out):
    return [
        " ".join(page.extract_text().split()) for page in pypdf.PdfReader(out / "report.pdf").pages
    ]

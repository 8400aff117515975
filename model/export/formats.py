"""The kinds of file that a report can be. Menus list them without loading what writes them."""

FORMATS = {".docx": "Word", ".pdf": "PDF", ".html": "Web page", ".xlsx": "Excel workbook"}

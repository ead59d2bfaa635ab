import io

import openpyxl
import pandas as pd


def xlsx(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def ods(rows):
    pd.DataFrame(rows).to_excel(buffer := io.BytesIO(), engine="odf", header=False, index=False)
    return buffer.getvalue()

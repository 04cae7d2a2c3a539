format: 1
distribution: openpyxl
modules: [openpyxl]
tags: [openpyxl]
aliases:
  load_workbook: from openpyxl import load_workbook

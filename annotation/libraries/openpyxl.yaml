format: 1
distribution: openpyxl
modules: [openpyxl]
tags: [openpyxl]

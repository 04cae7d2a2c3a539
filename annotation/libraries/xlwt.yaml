format: 1
distribution: xlwt
modules: [xlwt]
tags: [xlwt]

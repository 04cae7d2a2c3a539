format: 1
distribution: xlrd
modules: [xlrd]
tags: [xlrd]

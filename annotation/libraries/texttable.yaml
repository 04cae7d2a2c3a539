format: 1
distribution: texttable
modules: [texttable]
tags: []

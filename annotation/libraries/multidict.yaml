format: 1
distribution: multidict
modules: [multidict]
tags: []

format: 1
distribution: regex
modules: [regex]
tags: []

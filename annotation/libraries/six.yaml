format: 1
distribution: six
modules: [six]
tags: []

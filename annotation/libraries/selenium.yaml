format: 1
distribution: selenium
modules: [selenium]
tags: []

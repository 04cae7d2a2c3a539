format: 1
distribution: mechanize
modules: [mechanize]
tags: []

format: 1
distribution: html5lib
modules: [html5lib]
tags: []

format: 1
distribution: rsa
modules: [rsa]
tags: []

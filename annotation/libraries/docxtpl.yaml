format: 1
distribution: docxtpl
modules: [docxtpl]
tags: []

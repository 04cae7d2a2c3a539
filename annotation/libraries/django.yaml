format: 1
distribution: django
modules: [django]
tags: [django]

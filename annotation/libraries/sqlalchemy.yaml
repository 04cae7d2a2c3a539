format: 1
distribution: sqlalchemy
modules: [sqlalchemy]
tags: [sqlalchemy]

format: 1
distribution: pytz
modules: [pytz]
tags: [pytz]

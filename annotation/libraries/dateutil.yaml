format: 1
distribution: python-dateutil
modules: [dateutil]
tags: [python-dateutil]
aliases:
  relativedelta: from dateutil.relativedelta import relativedelta

format: 1
distribution: pandas
modules: [pandas]
tags: [pandas]
preload: [pandas]
aliases:
  pd: import pandas as pd
  DataFrame: from pandas import DataFrame
  Series: from pandas import Series

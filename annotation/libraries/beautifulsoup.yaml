format: 1
distribution: beautifulsoup4
modules: [bs4]
tags: [beautifulsoup]
preload: [bs4]
aliases:
  BeautifulSoup: from bs4 import BeautifulSoup

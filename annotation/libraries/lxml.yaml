format: 1
distribution: lxml
modules: [lxml]
tags: [lxml]
aliases:
  etree: from lxml import etree

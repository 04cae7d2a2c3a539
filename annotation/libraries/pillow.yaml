format: 1
distribution: pillow
modules: [PIL]
tags: [python-imaging-library]
aliases:
  Image: from PIL import Image

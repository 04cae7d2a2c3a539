# Versions of late 2022, for imported tasks that newer libraries break.
format: 1
order: 40
python: "3.11"
requirements:
  - numpy==1.23.5
  - pandas==1.5.3
  - scipy==1.9.3
  - matplotlib==3.6.3
  - seaborn==0.11.2
  - selenium==4.6.0
  - urllib3<2
  - python-dateutil==2.8.2
  - pyparsing==3.0.9
  - tzdata

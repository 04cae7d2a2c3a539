# What most open-domain tasks need.
format: 1
order: 20
python: "3.11"
requirements:
  - numpy
  - pandas
  - tzdata

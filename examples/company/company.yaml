# Settings that the scenarios in teams/ share. Each of them says `extends: ../company.yaml`, and its own keys win.
version: 1
start: 2027-01
horizon_months: 12
finance: {discount_rate: 10%}
workload: {gpu: H100-SXM}
options:
  rent: {label: The company's GPU cloud, type: cloud, gpus_per_node: 8, price_per_gpu_hour: 3.10}
budget:
  option: rent
  max_total: 400k

# A faculty's shared cluster, bought with a grant. The grant, the prices and the log are made up.
#   gputco queue examples/university.yaml --option cluster       cost against waiting time
#   gputco plan examples/university.yaml --spend 2.2M            the shortest waits for the money
#   gputco recharge examples/university.yaml --option cluster    what to charge the groups
name: Faculty GPU cluster
country: nl
start: 2027-01
horizon_months: 60
finance: {discount_rate: 3%}
workload:
  gpu: H100
  usage: usage-sacct.txt
options:
  cluster:
    system: hgx-h200
    nodes: 6
    grant: 1.2M
    staff_fte: 0.5
    staff_cost_per_year: 90k
    overflow: cloud
  blackwell:
    system: hgx-b200
    grant: 1.2M
    staff_fte: 0.5
    staff_cost_per_year: 90k
    overflow: cloud
  cloud: {type: cloud, gpu: H200, gpus_per_node: 8, price_per_gpu_hour: 3.80}

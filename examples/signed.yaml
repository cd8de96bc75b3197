# A contract that was signed for 2026, and the options that it beat. The prices and the actuals are made up.
#   gputco review examples/signed.yaml examples/signed-actuals.csv           how it has gone, and what to change
#   gputco check examples/signed.yaml --actuals examples/signed-actuals.csv  the budget, on the forecast
name: Research cluster, 2026 to 2028
start: 2026-01
horizon_months: 36
workload:
  gpu: H100
  levels: [{gpus: 64, share: 55%}, {gpus: 96, share: 20%}]
options:
  contract: {type: cloud, pricing: reserved, gpus_per_node: 8, price_per_gpu_hour: 2.20, term_months: 12, nodes: 8, overflow: on-demand}
  on-demand: {type: cloud, gpus_per_node: 8, price_per_gpu_hour: 3.90}
  own:
    type: onprem
    gpus_per_node: 8
    price_per_node: 340k
    value_loss_per_year: 30%
    life_months: 60
    load_kw_per_node: 10
    pue: 1.4
    electricity_per_kwh: 0.14
    colocation_per_kw_month: 195
    maintenance_per_year: 10%
    costs: [{name: staff, per_year: 200k}]
    overflow: on-demand
budget: {option: contract, max_total: 4.8M}

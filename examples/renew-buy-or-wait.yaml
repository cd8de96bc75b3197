# Our contract ends in May, demand doubles by December and bursts each autumn.
# Do we renew, buy in two steps, or wait for the next chip?
#
#   gputco compare THIS_FILE             prices the three as they are written
#   gputco plan THIS_FILE --every 6m     chooses the sizes and the dates itself
#
# Every price here is made up. Put your own quotes in their place.
name: Renew, buy in steps, or wait
summary: >-                     # opens the page of `gputco report`
  Our contract for 64 H100s ends in May 2027. Demand doubles by December, and each autumn's pre-training adds as much again.
start: 2027-01                  # month 1; any month below may be a date or a number
horizon_months: 41              # to May 2030, where a three-year renewal ends
finance: {discount_rate: 10%}

workload:
  gpu: H100
  gpus: {2027-01: 64, 2027-12: 128}   # a straight line, then level; or `forecast: FILE.csv`
  utilization: 80%
  bursts:
    - {name: autumn pre-training, gpus: 128, months: [oct, nov]}

# Paid for whatever we decide, so it takes the work first.
committed:
  current:
    type: cloud
    pricing: reserved
    gpus_per_node: 8
    nodes: 8
    price_per_gpu_hour: 2.60
    until: 2027-05

options:
  renew:
    label: Renew for three years
    type: cloud
    pricing: reserved
    gpus_per_node: 8            # with no `nodes`, gputco finds the best size
    price_per_gpu_hour: 2.10
    from: 2027-06
    term_months: 36
    prepaid: 15%
    overflow: on-demand

  buy: &our-site
    label: Buy B200 servers in two steps
    type: onprem
    gpu: B200
    gpus_per_node: 8
    speed: 2                    # against the H100: measure your own job
    price_per_node: 450k
    network_per_gpu: 5k
    lead_time_months: 3
    deposit: 30%
    life_months: 60
    value_loss_per_year: 30%
    purchases:
      - {nodes: 6, order_month: 2027-02}
      - {nodes: 2, order_month: 2027-08}
    capital:
      - {name: storage array, price: 300k, month: 2027-05}
    load_kw_per_node: 11
    idle_kw_per_node: 2.5
    rated_kw_per_node: 14
    pue: 1.3
    electricity_per_kwh: 0.12
    colocation_per_kw_month: 200
    colocation_min_kw: 100
    colocation_change_per_year: 3%
    maintenance_per_year: 4%
    staff_fte: 1.5
    staff_cost_per_year: 200k
    overflow: on-demand

  wait:
    <<: *our-site               # the same site, with other hardware
    label: Bridge a year, then buy the next chip
    gpu: next-chip
    gpu_memory_gb: 288
    speed: 3.5
    price_per_node: 750k
    load_kw_per_node: 17
    rated_kw_per_node: 22
    purchases:
      - {nodes: 5, order_month: 2028-02}
    capital:
      - {name: storage array, price: 300k, month: 2028-05}
    overflow: bridge

  bridge:
    label: One more year of the same
    type: cloud
    pricing: reserved
    gpus_per_node: 8
    nodes: 14
    price_per_gpu_hour: 2.70
    from: 2027-06
    term_months: 12
    renew: false
    rank: false                 # it only takes what `wait` leaves
    overflow: on-demand

  on-demand:
    label: On-demand H100s
    type: cloud
    gpus_per_node: 8
    price_per_gpu_hour: {2027-01: 4.00, 2030-01: 3.20}
    rank: false

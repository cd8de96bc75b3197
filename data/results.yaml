# The shape of each JSON result, from which `gputco schema` writes its JSON Schema.
# A key is required unless it is marked "if any", and is null only where it is marked "or null".
compare:
  <<: &common
    schema: string
    warnings: [{code: string, message: string}]
  name or null: string
  currency: string
  horizon_months: integer
  start or null if any: string
  as_of: string
  lock or null: string
  cheapest or null: string
  verdict: string
  against or null:
    option: string
    npv_saving: number
    payback_of: string
    payback_months or null: number
    discounted_payback_months or null: number
    irr or null: number
    irr_of or null: string
    irr_reason or null: string
  flips:
    - kind: string
      option: string
      input or null: string
      value or null: number
      npv or null: number
      within_usual: boolean
      text: string
  options:
    - name: string
      type: string
      pricing or null: string
      gpu: string
      catalog_entry or null: string
      region or null: string
      feasible: boolean
      reason or null: string
      nodes or null: number
      utilization or null: number
      upfront or null: number
      monthly or null: number
      total or null: number
      npv or null: number
      cost_per_gpu_hour or null: number
      energy_kwh or null: number
      co2_kg or null: number
      energy_is_partial or null: boolean
      label or null if any: string
      capital or null if any: number
      owed_after_horizon or null if any: number
      parts if any:
        - name: string
          committed: boolean
          nodes or null: number
          capital: number
          total: number
          share_of_work: number
          lines: [{id: string, total: number}]
      npv_if_supplied or null: number
      waits or null if any: &waits {mean_wait_hours: number, p50_wait_hours: number, p90_wait_hours: number, max_wait_hours: number}
      cost_per_run: [{job: string, cost: number}]
      lines: [{id: string, total: number, by_month if any: [number]}]
      left_out: [string]
      cash_by_month or null: [number]
      by_year or null if any:
        - year: integer
          first_month: integer
          last_month: integer
          part_year: boolean
          cash: {capex: number, opex: number, loan: number, sales: number, forgone_sale: number, tax: number, total: number}
          book:
            opex: number
            depreciation: number
            interest: number
            loss_on_sales: number
            forgone_gain: number
            tax: number
            total: number
          closing: {book_value: number, prepaid: number, loan_balance: number}
  unlisted_options: integer
  inputs:
    - path: string
      option or null: string
      value: any
      unit or null: string
      origin: &origin
        kind: string
        file or null: string
        line or null: integer
        source or null: string
        as_of or null: string

breakeven:
  <<: *common
  currency: string
  horizon_months: integer
  between: [string]
  payback_months or null: number
  discounted_payback_months or null: number
  irr or null: number
  irr_of or null: string
  irr_reason or null: string
  solved:
    - input: string
      unit or null: string
      current or null: number
      searched_from: number
      searched_to: number
      crossings: [{value: number, cheaper_below: string, cheaper_above: string}]
      cheaper_throughout or null: string
      cannot_deliver: [{option: string, from: number, to: number}]
  options: [{name: string, upfront: number, total: number, npv: number, cumulative_by_month: [number]}]

sensitivity:
  <<: *common
  currency: string
  horizon_months: integer
  between: [string]
  cheaper or null: string
  gap: number
  verdict: string
  spread: number
  inputs_that_matter: integer
  inputs:
    - input: string
      unit or null: string
      current: number
      range: string
      low: &tornado_end {value: number, gap or null: number, cannot_deliver: [string]}
      high: *tornado_end
      swing: number
      flips_at or null: number
      flips_by or null: string

sweep:
  <<: *common
  currency: string
  verdict: string
  inputs: [{input: string, unit or null: string, values: [number]}]
  rows:
    - values: [number]
      option: string
      valid: boolean
      feasible: boolean
      nodes or null: number
      total or null: number
      npv or null: number
      cost_per_gpu_hour or null: number
      cheapest: boolean
      reason or null: string

explain:
  <<: *common
  currency: string
  option: string
  total or null: number
  reason if any: string
  line or null if any: string
  formula or null if any: string
  month or null if any: integer
  value or null if any: number
  lines if any: [{id: string, total: number, formula: string}]
  steps if any:
    - {name: string, formula: string, value or null: number, by_level or null: [number], unit or null: string}
  inputs if any: [{path: string, value: number, unit or null: string, origin: *origin}]

catalog:
  <<: *common
  currency: string
  offers if any: &offers
    - provider: string
      instance: string
      region or null: string
      gpu: string
      gpus: number
      pricing: string
      term_months or null: integer
      plan or null: string
      price_per_node_hour: number
      price_per_gpu_hour: number
      included_upfront_per_node: number
      interconnect or null: string
      dedicated or null: boolean
      suspect or null: string
      min_gpus or null: number
      max_gpus or null: number
      prepaid or null: number
      <<: &cited {as_of or null: string, source: string}
  systems if any:
    - id: string
      name: string
      class: string
      gpu: string
      gpus: number
      price_per_node: number
      load_kw: number
      idle_kw: number
      rated_kw: number
      interconnect or null: string
      power_source: string
      <<: *cited
  gpus if any:
    - id: string
      name: string
      aliases: string
      vendor: string
      memory_gb: number
      bf16_tflops or null: number
      fp8_tflops or null: number
      memory_gb_per_s or null: number
      link_gb_per_s or null: number
      watts or null: number
      trains: string
      speed or null: number
      speed_source: string
      <<: *cited
      reported_mib or null: number
      mig_slices or null: number
  speeds if any: [{gpu: string, kind: string, speed: number, spread: number, <<: *cited}]
  defaults if any: [{applies_to: string, key: string, value: string, <<: *cited}]
  files if any: [{file: string, format: string}]
  kept if any: integer
  skipped if any: [{reason: string, rows: integer}]

fit:
  <<: *common
  model: string
  model_source: string
  parameters: number
  active_parameters: number
  trained_parameters: number
  layers: number
  hidden: number
  shape_is_estimated: boolean
  parameters_are_estimated: boolean
  method: string
  precision: string
  optimizer or null: string
  seq_len: integer
  micro_batch: integer
  gpus: integer
  zero_stage: integer
  checkpointing: boolean
  activation_shards: integer
  memory_gib_per_gpu: number
  model_state_gib_per_gpu: number
  weights_gib_per_gpu: number
  gradients_gib_per_gpu: number
  optimizer_gib_per_gpu: number
  activations_gib_per_gpu: number
  overhead_gib_per_gpu: number
  offloaded_gib_per_gpu: number
  fits: boolean
  devices:
    - gpu: string
      edge: boolean
      memory_gb: number
      usable_gib: number
      gpus: number
      fits: boolean
      least_gpus or null: integer
      needed_gib: number
      zero_stage or null: integer
      checkpointing or null: boolean
      activation_shards or null: integer
      savings or null: string
      obstacle or null: string
      memory_gib: number
  budget if any: number
  purchases if any:
    - system: string
      nodes: integer
      gpu: string
      gpus: number
      price: number
      within_budget: boolean
      speed or null: number
      fits: boolean
      savings or null: string
      obstacle or null: string
      as_of or null: string
      source: string

lint:
  <<: *common
  passed: boolean
  rows: integer
  findings:
    - {file or null: string, line or null: integer, offer or null: string, code: string, fails: boolean, message: string}

update:
  <<: *common
  folder: string
  feeds:
    - {feed: string, updated: boolean, prices or null: integer, suspects or null: integer, failure or null: string}

check:
  <<: *common
  passed: boolean
  currency or null: string
  checks:
    - file or null: string
      line or null: integer
      option: string
      name: string
      limit or null: number
      actual or null: number
      unit or null: string
      passed: boolean
      only_warns: boolean
      message: string
  baseline_ref or null if any: string
  scenarios if any:
    - file or null: string
      name or null: string
      status or null: string
      passed: boolean
      option or null: string
      currency: string
      horizon_months: integer
      total or null: number
      old_file or null: string
      old_option or null: string
      old_total or null: number
      change or null: number
      limits: &limit_changes [{name: string, old: any, new: any, is_looser: boolean}]
      warning_codes: [string]
  company if any: {total or null: number, change or null: number, horizon_months or null: integer, limit or null: number}
  passed_over if any: [{file: string, reason: string}]

review:
  <<: *common
  currency: string
  horizon_months: integer
  start: string
  option: string
  verdict: string
  covers: string
  month_hours: string
  months:
    - month: string
      planned_gpu_hours: number
      actual_gpu_hours: number
      planned: number
      expected: number
      actual or null: number
      volume_effect: number
      price_effect or null: number
      partial: boolean
      share_of_month: number
      has_burst: boolean
      currency: string
  planned_total: number
  forecast_total: number
  forecast_total_as_so_far: number
  demand_ratio: number
  forecast_by_month: [number]
  obstacle or null: string
  stay_or_switch or null:
    switch_to or null: string
    shape: string
    npv_of_staying or null: number
    signed_until or null: string
    options:
      - {name: string, npv or null: number, reason or null: string, nodes or null: number, from: string, sale_value or null: number}

diff:
  <<: *common
  currency: string
  options:
    - name: string
      status: string
      old_total or null: number
      new_total or null: number
      change or null: number
      change_share or null: number
      old_nodes or null if any: number
      new_nodes or null if any: number
      causes: [{cause: string, amount: number}]
      lines: [{id: string, old_total: number, new_total: number, change: number}]
  inputs: [{path: string, cause: string, old: any, new: any}]
  limits if any: *limit_changes

estimate:
  <<: *common
  currency: string
  verdict: string
  deadline_hours or null: number
  estimate or null: &billed_run
    <<: &run
      name or null: string
      pricing or null: string
      catalog_entry or null: string
      gpu: string
      gpus: number
      tokens_per_second_per_gpu or null: number
      goodput: number
      gpu_hours: number
      gpu_hours_low: number
      gpu_hours_high: number
      wall_hours: number
      elapsed_hours: number
      meets_deadline or null: boolean
      cost or null: number
      cost_low or null: number
      cost_high or null: number
    lines: [{id: string, quantity: number, unit: string, total: number}]
    inputs: [{name: string, value: number, unit or null: string, origin: *origin}]
  nearest_miss or null: *billed_run
  beyond_supply or null: *billed_run
  candidates: [*run]
  by_gpu_count: [*run]
  ruled_out: [{name: string, reason: string}]

plan:
  <<: *common
  currency: string
  horizon_months: integer
  verdict: string
  total or null: number
  npv or null: number
  upfront or null: number
  cost_per_gpu_hour or null: number
  capital or null: number
  owed_after_horizon or null if any: number
  site_kw or null: number
  start or null if any: string
  every_months or null if any: integer
  steps if any:
    - month: integer
      date or null: string
      option: string
      nodes: number
      catalog_entry or null: string
      term_months or null: integer
      renews: boolean
      commits: number
  first_step or null if any: {signed_in_month: integer, commits: number, npv_cost_of_waiting or null: number}
  obstacles if any: [{limit: string, option or null: string, month or null: integer, needed: number, allowed: number}]
  mix:
    - option: string
      type: string
      catalog_entry or null: string
      nodes or null: number
      capacity_gpus or null: number
      share_of_work: number
      utilization or null: number
      total: number
      npv_one_more or null: number
      npv_one_less or null: number
      committed if any: boolean
  best_single or null: {option: string, npv: number, npv_saving: number}
  beyond_supply or null: {option: string, npv: number}
  every_mix_tried: boolean
  waits or null if any: *waits
  spend or null if any:
    amount: number
    yearly_running_cost or null: number
    fleets:
      - <<: *waits
        option: string
        gpu: string
        nodes: number
        gpus: number
        capital: number
        yearly_running_cost: number
        keeps_up: boolean
    passed_over: [{option: string, reason: string}]

queue:
  <<: *common
  currency: string
  horizon_months: integer
  option: string
  gpu: string
  policy: string
  burst_after_hours or null: number
  verdict: string
  knee_nodes or null: number
  least_nodes_within_limit or null: number
  logged_waits or null: *waits
  gpus_installed or null: number
  replayed_waits or null: *waits
  sizes:
    - <<: *waits
      nodes: number
      gpus: number
      utilization: number
      oversize_jobs: integer
      burst_gpu_hours: number
      total or null: number
      npv or null: number
      capital: number
      keeps_up: boolean
      obstacle or null: string
      is_knee: boolean
      pool_gpus: number
      month: integer
      demand_factor: number
      jobs: integer
      gpu_hours: number
      span_hours: number
      mean_run_hours: number
      burst_jobs: integer
      by_job_size:
        - <<: *waits
          fewest_gpus: number
          most_gpus: number
          jobs: integer
          share_of_work: number
      without_burst or null:
        <<: *waits
        total or null: number
        npv or null: number

recharge:
  <<: *common
  currency: string
  horizon_months: integer
  start or null: string
  option: string
  gpu: string
  nodes: number
  gpus: number
  verdict: string
  busy_gpu_hours: number
  utilization: number
  costs: &recovered {operating: number, capital: number, grant: number}
  rates: &rates {operating: number, net_of_grant: number, full: number}
  resale: number
  by_year:
    - {year: integer, first_month: integer, last_month: integer, busy_gpu_hours: number, utilization: number, costs: *recovered, rates or null: *rates}
  by_use: [{use_factor: number, busy_gpu_hours: number, utilization: number, costs: *recovered, rates or null: *rates}]
  cloud: [{name: string, gpu: string, provider_kind or null: string, price_per_gpu_hour: number, origin: *origin}]
  left_out: [string]

usage:
  <<: *common
  jobs or null: integer
  gpu_hours: number
  peak_gpus or null: number
  mean_gpus or null: number
  hours: number
  first or null: string
  last or null: string
  timezone: string
  percentiles or null: {p10: number, p25: number, p50: number, p75: number, p90: number, p95: number, p99: number}
  job_log or null: {zero_length: integer, unfinished: integer, repeats: integer, large_job_gpus or null: number}
  waits or null if any: *waits
  bill or null:
    currency or null: string
    gpu: &bill_sums {rows: integer, billed: number, effective: number, unused_commitment: number}
    all: *bill_sums
    price_per_gpu_hour or null: number
    gpus: [{gpu: string, gpu_hours: number, effective: number, price_per_gpu_hour or null: number}]
    months: [{month: string, gpu: *bill_sums, all: *bill_sums, gpu_hours: number, price_per_gpu_hour or null: number}]
  telemetry or null: {measure: string, observed_gpu_hours: number, busy_gpu_hours: number, weighted_gpu_hours: number}
  files: [{name: string, format: string, columns or null: [{name: string, status: string, meaning or null: string}]}]
  types: [{name or null: string, gpu or null: string, share_of_gpu: number, gpu_hours: number, peak_gpus or null: number}]
  months: [{month: string, hours: number, gpu_hours: number, mean_gpus or null: number, peak_gpus or null: number}]
  levels: [{gpus: number, share: number}]

risk:
  <<: *common
  currency: string
  horizon_months: integer
  draws: integer
  seed: integer
  verdict: string
  options:
    - name: string
      nodes or null: number
      base_npv: number
      mean or null: number
      p10 or null: number
      p50 or null: number
      p90 or null: number
      probability_cheapest: number
      probability_cheapest_error: number
      probability_cannot_deliver: number
      probability_payback or null: number
      payback_against or null: string
      expected_regret or null: number
      histogram: [integer]
  probability_none_delivers: number
  histogram_from or null: number
  histogram_to or null: number
  default_ranges: boolean
  ranges:
    - {name: string, inputs: [string], distribution: string, effect: string, low: number, likely or null: number, high: number, origin: *origin}

backtest:
  <<: *common
  currency: string
  horizon_months: integer
  verdict: string
  options: [{name: string, base_npv: number, paths_won: integer, whole_paths_won: integer, mean_regret: number, worst_regret: number}]
  history: [{gpu: string, from: string, months: integer, is_short: boolean, cheapest: string, options: [{name: string, npv: number}]}]

history:
  <<: *common
  currency: string
  gpu: string
  verdict: string
  series:
    - &record
      kind: string
      usd_per_gpu_hour or null: number
      dearer_quarters or null: integer
      quarters: [{quarter: string, usd_per_gpu_hour: number}]

score:
  <<: *common
  currency: string
  verdict: string
  providers:
    - name: string
      score: number
      scaling_efficiency or null: number
      goodput or null: number
      training_hours or null: number
      hours_to_target or null: number
      cost_per_run or null: number
      availability_score or null: number
      performance_score or null: number
      scaling_score or null: number
      storage_score or null: number
      reliability_score or null: number
      cost_score or null: number
      security_score or null: number
      support_score or null: number
  weight_missing: number
  weights: [{criterion: string, weight: number, counted: boolean, flips_at or null: number, flips_to or null: string}]
  measures: [{provider: string, criterion: string, measure: string, value or null: number, score or null: number, rule: string}]

quote:
  <<: *common
  currency: string
  gpu: string
  gpus: integer
  term_months: integer
  all_in_per_gpu_hour: number
  rent_per_gpu_hour: number
  total_commitment or null: number
  deposit_amount or null: number
  market_median or null: number
  market_kind or null: string
  market_term_months or null: integer
  break_even_utilization or null: number
  verdict: string
  flags: [{code: string, message: string, ask: string}]
  lines: [{id: string, total: number}]
  market: [{offer: string, price_per_gpu_hour: number, as_of or null: string, source: string}]
  history or null if any: *record

# What the library's `run` returns for a command that has no JSON of its own.
output:
  <<: *common
  text: string
  files: [string]

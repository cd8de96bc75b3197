# A team with a limit of its own. `gputco check examples/company/teams` checks every team, and adds them up.
extends: ../company.yaml
name: Language models
workload: {gpus: 64, utilization: 70%}
budget: {max_total: 1.3M}

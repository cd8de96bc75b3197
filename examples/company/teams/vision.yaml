# A team that takes its prices and its limit from the company.
extends: ../company.yaml
name: Vision
workload: {gpus: 16, utilization: 60%}

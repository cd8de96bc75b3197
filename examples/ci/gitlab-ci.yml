# Include this in .gitlab-ci.yml, or copy it there, and set two CI/CD variables:
#   GPUTCO_RELEASES  the URL under which each release of gputco has a folder vVERSION
#   GPUTCO_TOKEN     an access token with the scope `api`, for the comment; without it, none is posted
gpu-budget:
  image: debian:12
  interruptible: true
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GPUTCO_VERSION: 0.2.0
    GPUTCO_PATHS: teams
    GPUTCO_FLAGS: --max-increase 10%
    # The checksum that the program must have. Without it, the one in the release's SHA256SUMS.
    GPUTCO_SHA256: ""
  cache:
    key: gputco-$GPUTCO_VERSION
    paths: [.gputco]
    when: always
  before_script:
    - apt-get update -qq && apt-get install -y -qq --no-install-recommends ca-certificates curl git jq
  script:
    - |
      folder=$CI_PROJECT_DIR/.gputco/$GPUTCO_VERSION
      mkdir -p "$folder"
      (
        cd "$folder"
        for file in SHA256SUMS gputco gputco-budget-job; do
          [ -f "$file" ] || curl --silent --show-error --fail --location --retry 3 --output "$file" \
            "$GPUTCO_RELEASES/v$GPUTCO_VERSION/$file"
        done
        { grep -E '  gputco(-budget-job)?$' SHA256SUMS; [ -z "$GPUTCO_SHA256" ] || echo "$GPUTCO_SHA256  gputco"; } |
          sha256sum --check --strict || { rm -f SHA256SUMS gputco gputco-budget-job; exit 1; }
        chmod +x gputco gputco-budget-job
      )
    - PATH="$folder:$PATH" gputco-budget-job gitlab
  artifacts:
    when: always
    expose_as: GPU budget
    paths: [gputco-budget.md]
    reports:
      junit: gputco-budget.xml

# .gitlab-ci.yml, with the CI/CD variable DATAVET_WHEEL set to a wheel's path or URL.
dataset:
  image: python:3.12
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
  cache:
    key: datavet
    paths: [.datavet-cache]
    when: always
  before_script:
    - apt-get update -qq && apt-get install -y -qq git-lfs
    - pip install --no-index "$DATAVET_WHEEL"
  script:
    - datavet check data --num-classes 3 --changed-since "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
      --cache-dir .datavet-cache --format junit > junit.xml
  artifacts:
    when: always
    paths: [datavet-out/report.html]
    reports:
      junit: junit.xml

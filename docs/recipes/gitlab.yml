# .gitlab-ci.yml, for a runner whose image has datavet, git and git-lfs.
dataset:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
  cache:
    key: datavet
    paths: [.datavet-cache]
    when: always
  script:
    - datavet check data --num-classes 3 --changed-since "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
      --cache-dir .datavet-cache --format junit > junit.xml
  artifacts:
    when: always
    paths: [datavet-out/report.html]
    reports:
      junit: junit.xml

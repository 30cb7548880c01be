version: "2"
run:
  tests: true
  timeout: 30m
  build-tags: [bench, e2e, timing, dist, schemas, upgrade, real]
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - lll
    - misspell
    - nolintlint
    - revive
    - unconvert
    - wastedassign
  exclusions:
    rules:
      - linters: [lll]
        source: '^\s*// \+kubebuilder:' # A marker cannot be wrapped.
  settings:
    lll:
      line-length: 120
      tab-width: 4
    depguard:
      rules:
        functions:
          list-mode: lax
          files: ["${base-path}/functions/**", "!$test"]
          allow:
            - github.com/magos-serverless/magos/functions/console/diagram
            - github.com/magos-serverless/magos/functions/pullrequest/comment
            - github.com/magos-serverless/magos/functions/pullrequest/decide
          deny:
            - pkg: github.com/magos-serverless/magos/functions
              desc: no function imports another
            - pkg: github.com/magos-serverless/magos/internal
              desc: no function imports internal
        shared:
          list-mode: lax
          files: ["${base-path}/shared/**", "!$test"]
          deny:
            - pkg: github.com/magos-serverless/magos/functions
              desc: shared imports no function
            - pkg: github.com/magos-serverless/magos/internal
              desc: shared does not import internal
        public:
          list-mode: lax
          files: ["${base-path}/shared/api/**", "${base-path}/shared/events/**"]
          allow:
            - github.com/magos-serverless/magos/shared/api
          deny:
            - pkg: github.com/magos-serverless/magos/shared
              desc: api and events stand alone
        platform:
          list-mode: lax
          files: ["${base-path}/shared/platform/**", "!$test"]
          allow:
            - github.com/magos-serverless/magos/shared/api
            - github.com/magos-serverless/magos/shared/events
            - github.com/magos-serverless/magos/shared/platform
          deny:
            - pkg: github.com/magos-serverless/magos/shared
              desc: platform imports only api and events
        model:
          list-mode: lax
          files: ["${base-path}/shared/model/**", "!$test"]
          allow:
            - github.com/magos-serverless/magos/shared/api
            - github.com/magos-serverless/magos/shared/events
            - github.com/magos-serverless/magos/shared/platform
            - github.com/magos-serverless/magos/shared/model
          deny:
            - pkg: github.com/magos-serverless/magos/shared
              desc: model imports only api, events and platform
        git:
          list-mode: lax
          files: ["${base-path}/shared/git/**", "!$test"]
          allow:
            - github.com/magos-serverless/magos/shared/api
            - github.com/magos-serverless/magos/shared/events
            - github.com/magos-serverless/magos/shared/platform
            - github.com/magos-serverless/magos/shared/git
          deny:
            - pkg: github.com/magos-serverless/magos/shared
              desc: git imports only api, events and platform
        runner:
          list-mode: lax
          files: ["${base-path}/cmd/runner/**", "${base-path}/internal/runner/**", "!$test"]
          deny:
            - pkg: github.com/magos-serverless/magos/shared/control
              desc: what the runner and the functions agree on is in model/runprotocol
        webhook:
          list-mode: lax
          files: ["${base-path}/functions/webhook/**", "${base-path}/shared/git/forge/**", "${base-path}/shared/git/address/**", "!$test"]
          deny:
            - pkg: github.com/magos-serverless/magos/shared/control
              desc: webhook faces the internet, and decides nothing
            - pkg: github.com/magos-serverless/magos/shared/git/remote
              desc: webhook faces the internet, and fetches nothing
            - pkg: github.com/magos-serverless/magos/shared/git/forgeapi
              desc: webhook faces the internet, and calls no forge
        operate:
          list-mode: lax
          files: ["${base-path}/shared/operate/**", "!$test"]
          deny:
            - pkg: github.com/magos-serverless/magos/shared/control/advance
              desc: the CLI and the console ask for a run, and never start one
        decisions:
          list-mode: lax
          files: ["**/decide*.go", "**/gate*.go", "**/facts.go", "!$test"]
          deny:
            - pkg: context
              desc: a decision does no I/O
            - pkg: github.com/magos-serverless/magos/shared/platform/kube
              desc: a decision does no I/O
            - pkg: github.com/magos-serverless/magos/shared/platform/host
              desc: a decision does no I/O
            - pkg: k8s.io/client-go
              desc: a decision does no I/O
        pullrequest-decisions: # By folder and by a closed list, so neither a file's name nor a new client gets past it.
          list-mode: strict
          files: ["${base-path}/functions/pullrequest/decide/**", "${base-path}/functions/pullrequest/comment/**", "!$test"]
          allow:
            - cmp$
            - encoding/json$
            - errors$
            - fmt$
            - html$
            - maps$
            - path$
            - slices$
            - strconv$
            - strings$
            - sync$
            - time$
            - k8s.io/api/
            - k8s.io/apimachinery/pkg/api/equality
            - k8s.io/apimachinery/pkg/apis/meta/v1
            - github.com/magos-serverless/magos/functions/pullrequest/comment
            - github.com/magos-serverless/magos/shared/api
            - github.com/magos-serverless/magos/shared/model
            - github.com/magos-serverless/magos/shared/operate/explain
            - github.com/magos-serverless/magos/shared/platform/shorten
            - github.com/magos-serverless/magos/shared/platform/shorthash
            # Whatever in these does I/O takes a context, which a decision cannot have.
            - github.com/magos-serverless/magos/shared/control/execution
            - github.com/magos-serverless/magos/shared/control/inputs
            - github.com/magos-serverless/magos/shared/control/judge
            - github.com/magos-serverless/magos/shared/control/rollout$
            - github.com/magos-serverless/magos/shared/control/runnerslots
            - github.com/magos-serverless/magos/shared/control/workspacesync
            - github.com/magos-serverless/magos/shared/git/address
            - github.com/magos-serverless/magos/shared/git/forge$
            - github.com/magos-serverless/magos/shared/git/forgeapi
formatters:
  enable:
    - gofmt
issues:
  max-issues-per-linter: 0
  max-same-issues: 0

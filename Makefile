# Needs Go, git and make. The tests and the linter get their programs through micromamba, mamba or conda.
export CGO_ENABLED := 0

CONTROLLER_GEN := go run sigs.k8s.io/controller-tools/cmd/controller-gen@v0.21.0
GOLANGCI_LINT_VERSION := 2.12.2
GOLANGCI_LINT_PREFIX := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/magos/golangci-lint-$(GOLANGCI_LINT_VERSION)
CONDA = $(or $(shell command -v micromamba || command -v mamba || command -v conda),$(error put micromamba, mamba or conda on PATH))

.PHONY: build bin/magos run demo test test-unit test-upgrade test-real test-largest-state test-adoption chromium bench simulate fuzz lint generate

build: bin/magos
	go build -o bin/functions/ ./cmd/functions/...

bin/magos:
	go build -o $@ ./cmd/magos

# Runs the demo and stays up. Its data is in .local, and survives a restart.
run: bin/magos
	exec bin/magos demo --dir .local --stay

demo: bin/magos
	exec bin/magos demo

# The tests keep every core busy with small Go programs, which rarer collections, task switches and timers make quicker.
FOR_THROUGHPUT = chrt --batch --pid 0 $$$$; echo 2000000 >/proc/$$$$/timerslack_ns; GOGC=400

# The tests run programs that go's test cache cannot see, hence -count=1. .ci/run vets on its own.
# The packages that often wait go first, beside the longest.
test: chromium
	$(FOR_THROUGHPUT) go test -count=1 -timeout=30m -vet=off ./test/runs ./test/functions ./test/programs ./test/lifecycle ./...

# Everything that needs no control plane: the tests beside the code, the stored formats and the simulation.
test-unit:
	$(FOR_THROUGHPUT) go test -vet=off ./config ./deploy/... ./functions/... ./internal/... ./shared/... ./test/docs ./test/formats ./test/simulation

# Each earlier format's commit stores Workspaces in every state, and this checkout takes them over. It needs the git history.
test-upgrade:
	go test -count=1 -timeout=20m -vet=off -tags upgrade ./test/upgrade

# The product against the plain tools, and the AWS provider against moto. It installs 3 GB the first time, and needs strip.
test-real:
	$(FOR_THROUGHPUT) go test -count=1 -timeout=30m -vet=off -tags real ./test/real

# A state at the default backend's limit, on a real engine. It needs several GiB of memory.
test-largest-state:
	go test -count=1 -timeout=1h -v -vet=off -tags bench ./test/runs -run TestTheLargestState

# A repository of 150 roots, applied by hand and then adopted. make test does the same with ten.
test-adoption:
	go test -count=1 -timeout=1h -v -vet=off ./test/runs -run TestARepositoryIsAdopted/opentofu -roots 150

# The console's tests need a browser, and conda-forge has none that they can drive.
AS_ROOT = $(if $(filter 0,$(shell id -u)),,sudo)
chromium:
	@command -v chromium >/dev/null || { $(AS_ROOT) apt-get update -qq && \
		$(AS_ROOT) env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium; } || \
		{ echo "The tests need chromium on PATH. Install it with your system's package manager." >&2; exit 1; }

# ROWS picks some of the rows in docs/internals/performance.md, as in ROWS='new|push'.
# PROFILES is a folder for CPU profiles of the burst.
ROWS ?= .*
REPEATS ?= 3
bench: build
	go test -count=1 -timeout=1h -v -tags bench ./test/bench -run 'TestRows/^($(ROWS))$$' -repeats $(REPEATS) -profiles '$(abspath $(PROFILES))'

SCHEDULES ?= 100000
simulate:
	go test -count=1 -timeout=0 -v ./test/simulation -run NoSchedule -schedules $(SCHEDULES)

# go test fuzzes one target of one package at a time.
FUZZTIME ?= 10s
fuzz:
	git grep --untracked -o '^func Fuzz[A-Za-z0-9_]*' -- '*_test.go' | while IFS=': ' read -r file _ target; do \
		go test -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) "./$$(dirname "$$file")" || exit; \
	done

# Cached findings name their files by absolute path, so each checkout needs a cache of its own.
lint: $(GOLANGCI_LINT_PREFIX)/bin/golangci-lint
	GOLANGCI_LINT_CACHE='$(GOLANGCI_LINT_PREFIX)-cache$(CURDIR)' $< run

$(GOLANGCI_LINT_PREFIX)/bin/golangci-lint:
	$(CONDA) create --yes --quiet --prefix $(GOLANGCI_LINT_PREFIX) --override-channels --channel conda-forge golangci-lint==$(GOLANGCI_LINT_VERSION)

generate:
	$(CONTROLLER_GEN) object crd paths=./shared/api/... output:crd:dir=config/crd
	go run ./deploy/generate
	GENERATE=1 go test -count=1 -run 'ReferenceIsCurrent|TheRunbook' ./config ./internal/cli ./shared/operate/explain

include deploy/release.mk

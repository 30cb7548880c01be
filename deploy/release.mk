# Images, release archives, and the tests of both. The Makefile includes this file.
REGISTRY ?= dev.local/magos
TAG ?= dev
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
THIS_PLATFORM = $(shell go env GOOS)/$(shell go env GOARCH)
# -trimpath shares no build cache with other builds, so only RELEASE=1 pays for it.
SHIP_BUILD = CGO_ENABLED=0 go build $(if $(RELEASE),-trimpath) -ldflags='-s -w -X github.com/magos-serverless/magos/internal/cli.version=$(TAG)'

.PHONY: images dist e2e e2e-timing test-dist test-schemas

# Write image archives to dist/images or, with PUSH=1, push them to REGISTRY as TAG.
images:
	$(SHIP_BUILD) -o dist/build/functions/ ./cmd/functions/...
	$(SHIP_BUILD) -o dist/build/magos ./cmd/magos
	$(SHIP_BUILD) -o dist/build/magos-runner ./cmd/runner
	rm -rf dist/images
	go run ./deploy/images -registry '$(REGISTRY)' -tag '$(TAG)' $(if $(PUSH),-push,-archives dist/images)

# Write the CLI's archives, the chart and the rendered manifests to dist/release.
dist:
	rm -rf dist/release
	for platform in $(PLATFORMS); do \
		os=$${platform%/*} arch=$${platform#*/} && name=magos_$(TAG)_$${os}_$$arch && \
		GOOS=$$os GOARCH=$$arch $(SHIP_BUILD) -o dist/build/$$name/ ./cmd/magos && \
		cp $(wildcard README.md LICENSE) docs/guides/install.md dist/build/$$name && \
		mkdir -p dist/release && tar -czf dist/release/$$name.tar.gz -C dist/build $$name || exit; \
	done
	go run ./deploy/render -registry '$(REGISTRY)' -tag '$(TAG)' -out dist/release
	cd dist/release && sha256sum magos* >SHA256SUMS

# The release that make e2e upgrades from. It needs the git history.
dist/format1/built:
	rm -rf dist/format1 && mkdir -p dist/format1
	git archive 73a7a14 | tar -x -C dist/format1
	GOFLAGS=-buildvcs=false $(MAKE) -C dist/format1 images REGISTRY=dev.local/magos TAG=format1 PUSH=
	touch $@

# Test the images and the chart on a real node with Knative Serving (needs root).
e2e: dist/format1/built
	$(MAKE) images dist REGISTRY=dev.local/magos TAG=dev PUSH= PLATFORMS=$(THIS_PLATFORM)
	go test -c -tags 'e2e $(E2E_TAGS)' -o dist/build/e2e ./test/e2e
	NODE_LOGS=dist/node-logs test/support/node/run.sh dist/build/e2e -test.v -test.timeout=30m -test.parallel=16 -test.run='$(E2E_RUN)'

# Measure waking from zero, the functions at rest, and a run with a package or a check (needs root).
TIMING ?= TestTiming
e2e-timing:
	$(MAKE) e2e E2E_TAGS=timing E2E_RUN='$(TIMING)'

# Run the demo from the archive, and from `go install` of the last commit.
# Each other platform costs a compile of everything, so one of each system stands for both.
test-dist:
	$(MAKE) dist PLATFORMS='$(THIS_PLATFORM) darwin/arm64 windows/amd64'
	go test -count=1 -timeout=20m -tags dist -run 'TestInstalled|TestTheArchives' ./test/install

# Validate the Eventing manifests against the CRDs in the folder EVENTING_SCHEMAS.
test-schemas:
	EVENTING_SCHEMAS='$(abspath $(EVENTING_SCHEMAS))' go test -count=1 -tags schemas -run TestEventingSchemas ./test/install

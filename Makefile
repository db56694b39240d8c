GOLANGCI_LINT := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
GOTESTSUM := gotest.tools/gotestsum@v1.13.0
PYTHON_LINT := python=3.12 ruff=0.16.9 mypy=1.20.0 numpy=2.5.4 pillow=12.3.0
GO_TEST ?= go test
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo unknown)
export CGO_ENABLED := 0

.PHONY: build demo test test-arm64 race lint opencv e2e desktops test-guest fpga bench soak overnight reader gadgets dist clean

build:
	go build -ldflags '-X github.com/lootrig/lootrig/internal/version.Number=$(VERSION)' -o bin/ ./cmd/loot ./cmd/loot-pod

demo: build
	bin/loot demo

test:
	$(GO_TEST) -timeout 30m ./...

# The NEON kernels, under emulation.
test-arm64:
	GOARCH=arm64 $(GO_TEST) -tags static -exec qemu-aarch64 -short ./internal/vector ./frame ./patterns

# Every package that starts a goroutine or a timer, or takes a lock.
CONCURRENT = $(shell grep -rlE '^\s*go |\.Go\b|AfterFunc|"sync' --include='*.go' --exclude='*_test.go' --exclude-dir=e2e --exclude-dir=node_modules . | xargs -n1 dirname | sort -u)
race:
	CGO_ENABLED=1 GORACE=atexit_sleep_ms=0 $(GO_TEST) -race -short -timeout 30m $(CONCURRENT)

# The folders that have files for other systems than this one.
PER_SYSTEM = $(shell go list -f '{{if .IgnoredGoFiles}}{{.Dir}}{{end}}' -tags e2e,guest,fpga ./...)
lint: build bin/golangci-lint bin/python-lint node_modules
	bin/loot fmt --check examples loot/library
	bin/python-lint/bin/ruff check --no-cache .
	for source in scene/*/train bench/exploring bench/gadgets bench/likeness bench/recording bench/words; do MYPYPATH=scene/convnet/train bin/python-lint/bin/mypy --cache-dir bin/mypy --ignore-missing-imports $$source || exit; done
	cd clients/python && ../../bin/python-lint/bin/mypy --cache-dir ../../bin/mypy --ignore-missing-imports --disallow-untyped-defs lootrig tests ../../examples/pytest
	go vet -tags e2e,guest,fpga ./...
	bin/golangci-lint run
	cd internal/vector/gen && $(CURDIR)/bin/golangci-lint run
	npm run --silent lint
	for system in windows/amd64 darwin/arm64; do GOOS=$${system%/*} GOARCH=$${system#*/} bin/golangci-lint run $(PER_SYSTEM) || exit; done

# The code behind the build tag opencv, which needs cgo.
opencv: bin/golangci-lint
	.ci/packages opencv
	CGO_ENABLED=1 bin/golangci-lint run --build-tags opencv ./grabber/opencv ./bench/matcher
	CGO_ENABLED=1 $(GO_TEST) -tags opencv ./grabber/opencv

bin/golangci-lint:
	GOBIN=$(CURDIR)/bin go install $(GOLANGCI_LINT)

bin/python-lint:
	micromamba create --quiet -y -p $(CURDIR)/$@ -c conda-forge $(PYTHON_LINT)

bin/gotestsum:
	GOBIN=$(CURDIR)/bin go install $(GOTESTSUM)

node_modules: package-lock.json
	npm ci --silent
	touch $@

# One package at a time, as each starts machines that want a core; and never
# from the cache, which cannot see the programs that they build.
E2E ?= ./e2e/...
e2e: node_modules
	.ci/packages e2e
	$(GO_TEST) -tags e2e -p 1 -count=1 -timeout 60m $(E2E)

# The office and database examples on eight desktops. LOOKS="125 dark" runs only those.
LOOKS ?= 1366x768 1080p 125 150 4K dark LCD unsmoothed
desktops:
	.ci/packages e2e desktops
	LOOT_LOOKS="$(LOOKS)" $(GO_TEST) -tags e2e -v -count=1 -timeout 60m ./e2e/desktops

test-guest:
	.ci/packages guest
	e2e/guest/run.sh

fpga:
	.ci/packages fpga
	$(MAKE) -C firmware/correlator

bench:
	.ci/packages opencv test e2e
	CGO_ENABLED=1 go test -tags opencv -run '^$$' -bench . -benchtime 500ms ./bench/matcher
	go test -run '^$$' -bench Reaction -benchtime 1000x ./runner
	go test -run '^$$' -bench GuardOnABusy -benchtime 1x ./runner
	go test -run '^$$' -bench . ./loot/check ./loot/interp ./model/generate ./capture/cut ./bench/gadgets
	go test -run '^$$' -bench . -benchtime 1x -p 1 ./bench/dongle ./bench/pods ./bench/trace ./bench/commands
	go test -tags e2e -run '^$$' -bench . -benchtime 1x ./e2e/lab

soak:
	go test ./bench/soak -v -timeout 0 -duration 30m

overnight:
	.ci/packages e2e overnight
	LOOT_OVERNIGHT=1 go test -tags e2e -v -timeout 30m ./e2e/overnight

# Trains the reader of text, and writes weights.bin and lexicon.bin in scene/text. Fonts, tools and the checkpoint are kept in READER_WORK.
export READER_WORK ?= $(CURDIR)/bin/reader
READER_TOOLS = $(READER_WORK)/tools/bin
reader gadgets: export PYTHONPATH = scene/convnet/train
$(READER_TOOLS):
	micromamba create -y -p $(READER_WORK)/tools -f scene/convnet/train/environment.yml

reader: $(READER_TOOLS)
	$(READER_TOOLS)/python -B scene/text/train/train.py --minutes $(or $(MINUTES),90)
	$(READER_TOOLS)/python -B scene/text/train/export.py scene/text
	$(READER_TOOLS)/python -B scene/text/train/lexicon.py scene/text

# Trains the network that reads gadgets, and writes scene/gadgets/weights.bin. It needs the packages in bench/gadgets/packages.txt.
# With FROM=COMMIT it goes on from the weights of that commit.
gadgets: $(READER_TOOLS)
	for set in training tuning; do xvfb-run -a -s '-screen 0 1400x2000x24' bench/gadgets/draw.sh $$set $(READER_WORK)/gadgets/$$set || exit; done
ifdef FROM
	git show $(FROM):scene/gadgets/weights.bin >$(READER_WORK)/gadgets/earlier.bin
	$(READER_TOOLS)/python -B scene/gadgets/train/refine.py $(READER_WORK)/gadgets $(READER_WORK)/gadgets/earlier.bin
else
	$(READER_TOOLS)/python -B scene/gadgets/train/train.py $(READER_WORK)/gadgets $(or $(MINUTES),24)
endif
	$(READER_TOOLS)/python -B scene/gadgets/train/export.py $(READER_WORK)/gadgets scene/gadgets

# TARGETS="linux/amd64" builds only those.
dist:
	.ci/packages dist
	packaging/dist $(VERSION) $(TARGETS)

clean:
	rm -rf bin dist

set shell := ["bash", "-euo", "pipefail", "-c"]
set positional-arguments

export GOTOOLCHAIN := "go1.27.3"
export GOEXPERIMENT := "simd"

# List the recipes
default:
    @just --list --unsorted

# Build ./sbox
build:
    go build ./cmd/sbox

# Build archives with checksums in dist/, for linux/amd64, linux/arm64 and darwin/arm64
dist *systems:
    .ci/dist "$@"

# Run an experiment on the real model
run file="experiments/first-life.hcl" *flags:
    go run ./cmd/sbox run "$@"

# Run the tests that need only Go
test:
    go test ./...

# Add the Go names, commands, flags, routes and tools that are new to the lists of what must keep working
surface:
    go test -run '^TestSurfaceOnlyGrows$' -count 1 ./cmd/sbox -grow

# Keep one of each thing that this build stores in testdata/stored/NAME.zip, for every later build to open
store name:
    go test -run '^TestStore$' -count 1 ./cmd/sbox -store "$1"

# Fuzz each parser in turn, for so long; a finding is kept in its package's testdata/fuzz
fuzz time="10s":
    failed=0; for found in $(grep -rEo --include='*_test.go' '^func Fuzz\w*' . | sed 's/func //' | sort); do \
      echo "$found"; go test "$(dirname "${found%:*}")" -run '^$' -fuzz "^${found#*:}\$" -fuzztime "$1" -fuzzminimizetime 100x || failed=1; \
    done; exit "$failed"

# Hold the program against Go's database of vulnerabilities, or a copy that -db names
vulnerabilities *flags: build
    go run golang.org/x/vuln/cmd/govulncheck@v1.10.0 -mode binary "$@" sbox

# Run the linter, which also keeps the layers apart
lint:
    source .ci/tools && need_linter && golangci-lint run ./... ./testdata/peers/stepper

# Run a Temporal server and an S3 store on the loopback, for sbox run --executor temporal
cluster:
    .ci/cluster

# Run every check, those on real GPT-2 included
ci:
    .ci/run

# Measure the memory, and speed against peers, on a quiet machine; see just bench --help
bench *flags:
    source .ci/tools && need_bench && "$peers/python" testdata/peers/bench.py "$@"

# Set the picks and the speed on a HellaSwag file beside lm-evaluation-harness's
hellaswag file *flags: build
    source .ci/tools && need_harness && "$peers/python" testdata/peers/hellaswag.py "$@"

# Set a pretraining's loss curve and speed beside PyTorch's
pretrain recipe="experiments/pretraining/small.hcl" *flags: build
    source .ci/tools && need_peers && "$peers/python" testdata/peers/pretrain.py "$@"

# Make the reference files in testdata/reference again, with Transformers and PEFT
reference:
    source .ci/tools && need_peers && "$peers/python" testdata/peers/reference.py

# Fit the small models' weights again, and print any that differ from those in the code
weights:
    go test -tags real -run '^TestWeights$' -count 1 -timeout 30m ./domain/recall/internal/gate ./domain/internal/owner ./domain/source

# Measure and fit the weigher again, on the folder that has arguments/quality.jsonl
weigher data:
    go test -tags real -run '^TestTrain' -count 1 -timeout 1h -v ./domain/internal/evidence -data "$(realpath "$1")"
    go test -tags real -run '^Test(Misinformation|RealPressure)' -bench '^BenchmarkWeigh$' -count 1 -v ./app -data "$(realpath "$1")"

# Hold the extraction against the articles in a folder's pages/
pages data:
    go test -tags real -run '^TestPages$' -count 1 -v ./adapters/web -data "$(realpath "$1")"

# Time a turn at 10,000 facts, and chat through the held-out conversations
conversations:
    go test -tags real -run '^$' -bench '^BenchmarkTurn$' -benchtime 400x -timeout 1h ./app
    go test -tags real -run '^TestConversations$' -count 1 -timeout 1h -v ./app

# Time the server's pages at 100,000 facts, and set 32 clients on it for a minute
load:
    go test -run '^$' -bench '^BenchmarkServe$' -benchtime 1x ./cmd/sbox

# Set a sweep of GPT-2 that meets mishaps beside a local run, and time 2,000 trivial trials
sweep:
    go test -tags real -run '^TestSweep$' -bench '^BenchmarkSweep$' -benchtime 1x -count 1 -timeout 2h -v ./cmd/sbox -patience 30m

# Test the PJRT path on a plugin's file, or else on XLA's CPU plugin
pjrt plugin="":
    source .ci/tools && plugin="$1" && if [ -z "$plugin" ]; then need_pjrt && plugin="$cpu_plugin"; fi && \
      SBOX_PJRT_PLUGIN="$plugin" go test -tags real -run '^TestRealPlugin' -count 1 -timeout 30m ./adapters/gomlx

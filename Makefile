CARGO ?= cargo
TARGET := $(or $(CARGO_TARGET_DIR),target)
BIN := $(TARGET)/release
DIST ?= $(TARGET)/dist

# What `make interop` checks against. A check whose variable is empty is left out, and says so.
GNUGO ?= $(shell PATH="$$PATH:/usr/games"; command -v gnugo)
RHINO ?= $(shell PATH="$$PATH:/usr/games"; command -v gtp-rhino)
KATAGO ?= $(shell command -v katago)
TWOGTP ?= $(shell command -v gogui-twogtp)
RINGMASTER ?= $(shell command -v ringmaster)
PYTHON ?= $(shell command -v python3)
CHROMIUM ?= $(shell command -v chromium)
NODE_MODULES ?=
SABAKI ?=
KATRAIN ?=
DATA ?=
REGRESSION ?=

.PHONY: build demo test test-quick test-neon fingerprints install dist installs lint bench soak fuzz fuzzer interop weights trainer \
	gonet gonet-check lint-scripts page-check

# The train feature takes minutes to build, and only training by self-play or in batches needs it.
# `make build` and `make install` leave it out unless FEATURES=train is given.
FEATURES ?=
TEST_FEATURES ?= train
TEST = $(CARGO) test --workspace --locked --features $(TEST_FEATURES)

build:
	$(CARGO) build --release --locked --features "$(FEATURES)"

# Enough turns for the longest game are sent at once. The passes after its end are not shown.
demo:
	$(CARGO) build --profile demo --locked --bin plyboard-connect4
	@echo 'Connect 4 over GTP: alphabeta (black) against mcts (white).'
	@{ echo name; \
	   for turn in $$(seq 21); do \
	     printf 'plyboard-strategy %s\ngenmove %s\n' alphabeta black mcts white; \
	   done; \
	   printf '%s\n' showboard final_score; \
	 } | RUST_LOG=gtp=info "$(TARGET)/demo/plyboard-connect4" --move-time 0.1 2>&1 >/dev/null \
	   | while IFS= read -r line; do case "$$line" in \
	       *'] << '*) command=$${line#*<< } ;; \
	       *'] >> =' | *'] >> = pass') ;; \
	       *'] >> '*) printf '%-15s%s\n' "$$command" "$${line#*>> }" ;; \
	       *) printf '%s\n' "$$line" ;; \
	     esac; done

test:
	$(TEST)

# The crates' unit tests, the rules, the layers, real controllers' transcripts and the fingerprints.
test-quick:
	$(CARGO) test --workspace --locked --lib
	$(CARGO) test --workspace --locked --test library -- conformance:: perft:: layers::
	$(CARGO) test --workspace --locked --test programs -- transcripts:: fingerprints::

# The networks' kernels on an emulated Arm processor. It needs Rust's library for that target, qemu
# and a cross-compiler, which on Debian are qemu-user, gcc-aarch64-linux-gnu and libc6-dev-arm64-cross.
test-neon:
	CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc \
	CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER='qemu-aarch64 -L /usr/aarch64-linux-gnu' \
		$(CARGO) test --locked -p plyboard-nn --lib --tests --target aarch64-unknown-linux-gnu $(NEON_FLAGS)

# Renews tests/data/fingerprints, after a change that is meant to alter play.
fingerprints:
	RENEW_FINGERPRINTS=1 $(CARGO) test --workspace --locked --test programs -- fingerprints::

install:
	$(CARGO) install --path . --locked --features "$(FEATURES)" $(if $(PREFIX),--root "$(PREFIX)")

dist:
	$(CARGO) build --release --locked --features train
	.ci/dist "$(BIN)" "$(DIST)"

installs:
	.ci/install path git crates dist

lint:
	$(CARGO) fmt --all --check
	$(CARGO) clippy --workspace --all-targets --locked --all-features -- -D warnings
	$(CARGO) clippy --workspace --all-targets --locked -- -D warnings
	RUSTDOCFLAGS='-D warnings' $(CARGO) doc --workspace --lib --no-deps --document-private-items --locked \
		--all-features

bench: build
	"$(BIN)/plyboard" bench $(BENCH)

# GAMES sets their number. NETWORK names a KataGo network to take the place of a random one.
soak:
	$(TEST) --test programs -- --ignored --nocapture soak

FUZZ_TARGETS := commands weights records openings experts positions results self-play values
FUZZ_TARGETS += nboard-commands nboard-replies katago-config katago-queries
FUZZ_SECONDS ?= 120
FUZZ := $(TARGET)/fuzz
HOST = $(shell rustc --print host-tuple)
COVERAGE := -Cpasses=sancov-module $(addprefix -Cllvm-args=-sanitizer-coverage-, \
	level=3 inline-8bit-counters pc-table trace-compares)

fuzz: $(addprefix fuzz/,$(FUZZ_TARGETS))

BYTES := 1024
fuzz/results: BYTES := 4096
fuzz/weights fuzz/self-play: BYTES := 24000

# An input fails if it panics, or takes 20 seconds or 1 GiB. It is then left in $(FUZZ).
fuzz/%: fuzzer
	mkdir -p "$(FUZZ)/corpus/$*"
	FUZZ_TARGET=$* "$(FUZZ)/$(HOST)/debug/examples/fuzz" "$(FUZZ)/corpus/$*" tests/data \
		-max_total_time=$(FUZZ_SECONDS) -timeout=20 -rss_limit_mb=1024 -max_len=$(BYTES) \
		-artifact_prefix="$(FUZZ)/$*-" -verbosity=0 -print_funcs=0 -print_final_stats=1

# Naming the target keeps the instruments out of build scripts. libFuzzer needs a C++ compiler.
# Parsers spend their time in the dependencies, so here all of those are optimised.
fuzzer:
	RUSTFLAGS='$(COVERAGE)' $(CARGO) build --locked --example fuzz \
		--features fuzz,libfuzzer-sys/link_libfuzzer --target $(HOST) --target-dir "$(FUZZ)" \
		--config 'profile.dev.package."*".opt-level=2'

# Trains the built-in weights again. Each runs on one thread, so that it comes out the same.
# A file records its SETTINGS, but not the UNRECORDED flags that name paths or memory.
# Go's need DATA, for the games that they are fitted to. Its network has a rule of its own, below.
WEIGHTS := tictactoe/q-learning connect4/q-learning tictactoe/neural othello/genetic \
	othello/patterns othello/nnue othello/book connect4/book dots/nnue dots/alphazero \
	dots/exact-win dots/muzero \
	$(if $(DATA),go/patterns $(if $(TEACHER),go/network))
TRAINED := $(TARGET)/weights
GO_GAMES = $(or $(DATA),$(error Set DATA))/go/pro-games-70210.tar.gz

weights/tictactoe/q-learning: SETTINGS = --games 2000000 --symmetry --epsilon 0.5 --alpha 1 \
	--alpha-decay 0.8 --loss -20
weights/connect4/q-learning: SETTINGS = --games 30000000 --opponent random --symmetry \
	--epsilon 0.15 --alpha 1 --alpha-decay 0.7 --keep 55000
weights/connect4/book: SETTINGS = --full 8 --varied 8 --easy 100000
weights/connect4/book: UNRECORDED = --hash 8192
weights/tictactoe/neural: SETTINGS = --games 2000000 --width 64 --batch 128 --epsilon 0.2 \
	--both-sides
weights/othello/genetic: SETTINGS = --fitness population --population 64 --trials 200 \
	--generations 100
weights/othello/patterns: SETTINGS = --games 100000,700000,500000,500000 --lambda 0.75 \
	--samples 1500
weights/othello/nnue: SETTINGS = --games 2000000,2000000,0,350000 --lambda 0.75 --samples 600
weights/othello/book: SETTINGS = --positions 5000 --depth 22
weights/dots/nnue: SETTINGS = --games 2500000,500000,200000 --lambda 0.8 --epsilon 0.03
weights/dots/alphazero: SETTINGS = --size 3x3 --games 50000 --opponent perfect --threads 1
weights/dots/exact-win: SETTINGS = --size 3x3 --games 50000 --opponent perfect --threads 1
weights/dots/muzero: SETTINGS = --size 3x3 --games 80000 --opponent perfect --threads 1
weights/go/patterns: SETTINGS = --rounds 1
weights/go/patterns: UNRECORDED = --experts "$(GO_GAMES)"

weights: $(addprefix weights/,$(WEIGHTS))
	$(if $(DATA),,@echo 'Left out, since DATA is not set: weights/go/patterns')
	$(if $(and $(DATA),$(TEACHER)),,@echo 'Left out, since it needs DATA and TEACHER: weights/go/network')

weights/%: trainer
	"$(BIN)/plyboard" train $(*F) $(*D) $(UNRECORDED) $(SETTINGS) --out "$(TRAINED)/$*.safetensors"
	cp "$(TRAINED)/$*.safetensors" engines/$(*D)/weights/

# Prints the square values of Othello's move ordering, for engines/othello/src/search/square_values.rs.
weights/othello/square-values:
	$(CARGO) run --locked -p plyboard-othello --example square_values

trainer:
	$(CARGO) build --release --locked --features train --bin plyboard

# Go's network is distilled from TEACHER, a KataGo network, by the Python package in trainer/.
# FROM names a network to go on from. The same command goes on with a run that was stopped.
RUN ?= $(TRAINED)/go/network
LABELS ?= 700000
MINUTES ?= 112
LABELLING ?= --mix 6,1,3
TRAINING ?= $(if $(FROM),--from "$(FROM)" --rate 0.0015,--first-mix 6,1,3) --mix 2,3,20
GONET = PYTHONPATH=trainer "$(PYTHON)" -m gonet
LABEL = $(GONET) label "$(or $(TEACHER),$(error Set TEACHER))" --records "$(GO_GAMES)" $(LABELLING)

weights/go/network: gonet
	$(LABEL) --out "$(RUN)/held-out" --count 6000 --held-out
	$(LABEL) --out "$(RUN)/labels" --count $(LABELS)
	$(GONET) train "$(RUN)/labels" --held-out "$(RUN)/held-out" --out "$(RUN)/network.bin.gz" \
		--minutes $(MINUTES) $(TRAINING)
	@echo 'If it wins a match, copy $(RUN)/network.bin.gz to engines/go/weights/'

# The extension module that the package takes the engine's rules and kernels from.
gonet:
	$(GONET_BUILD)
	rm -f trainer/gonet/native.so
	cp "$(GONET_BUILT)/libnative.$(if $(IS_MACOS),dylib,so)" trainer/gonet/native.so
GONET_BUILD = $(CARGO) rustc --release --locked -p plyboard-trainer --features python $(GONET_LINKING)
GONET_BUILT = $(BIN)
IS_MACOS = $(findstring apple,$(HOST))
GONET_LINKING = $(if $(IS_MACOS),-- -C link-arg=-undefined -C link-arg=dynamic_lookup)

gonet-check: gonet
	"$(PYTHON)" -m ruff format --check trainer
	"$(PYTHON)" -m ruff check trainer
	"$(PYTHON)" -m mypy --config-file trainer/pyproject.toml trainer/gonet
	"$(PYTHON)" -m pytest -q trainer

# KaTrain, BitBully and Matplotlib need not be installed for this.
SCRIPTS := tests/peers/katrain_bot.py tests/peers/katrain_session.py \
	$(addprefix tests/measure/,calibration.py endurance.py gtp.py ranks.py review.py training_curve.py \
	whole_game.py)
lint-scripts:
	"$(PYTHON)" -m ruff format --check --config trainer/pyproject.toml $(SCRIPTS)
	"$(PYTHON)" -m ruff check --config trainer/pyproject.toml $(SCRIPTS)
	"$(PYTHON)" -m mypy --strict --no-site-packages --ignore-missing-imports $(SCRIPTS)

# The review's page: its format, lint and types, and then how it works in a browser. The programs
# must have been built, as by `make test`. .ci/run shows what NODE_MODULES has to hold.
page-check: export NODE_PATH = $(NODE_MODULES)
page-check:
	"$(NODE_MODULES)/.bin/prettier" --print-width 100 --check 'templates/review/*.{js,css}' tests/page
	"$(NODE_MODULES)/.bin/eslint" --config tests/page/eslint.config.js templates tests/page
	"$(NODE_MODULES)/.bin/tsc" --project tests/page
	PROGRAMS="$(TARGET)/debug" CHROMIUM="$(CHROMIUM)" node --test tests/page/page.test.js

# Runs the tests whose names contain $(2), if the variable $(1) says where their peer is.
# $(3) is any other setting that they need.
interop-check = $(if $($(1)), \
	$(1)="$($(1))" $(3) $(TEST) --test interop -- --ignored $(2), \
	@echo 'Left out, since $(1) is not set: $(2)')

interop:
	$(call interop-check,GNUGO,gnugo)
	$(call interop-check,REGRESSION,regression_positions,GNUGO="$(GNUGO)")
	$(call interop-check,RHINO,rhino)
	$(call interop-check,DATA,public_data)
	$(call interop-check,$(if $(DATA),KATAGO,DATA),katago_itself,DATA="$(DATA)")
	$(call interop-check,NODE_MODULES,sabaki)
	$(call interop-check,SABAKI,analysis_parser,NODE_MODULES="$(NODE_MODULES)")
	$(call interop-check,KATRAIN,katrain)
	$(call interop-check,PYTHON,python_examples)
	$(call interop-check,RINGMASTER,ringmaster)
	$(call interop-check,TWOGTP,twogtp)

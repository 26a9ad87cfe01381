version: "2"

run:
  build-tags: [real, kelindar]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - forbidigo
    - gocritic
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  settings:
    # The layers of docs/architecture.md. Tests may also use the adapters.
    depguard:
      rules:
        nouns:
          list-mode: strict
          files:
            - "**/domain/{belief,curriculum,episode,event,experiment,fact,internal,life,notebook,pretraining,procedure,prompt,score,source,training}/**"
            - "!$test"
          allow: &nouns
            - $gostd
            - sbox/domain/belief
            - sbox/domain/curriculum
            - sbox/domain/episode
            - sbox/domain/event
            - sbox/domain/experiment
            - sbox/domain/fact
            - sbox/domain/internal
            - sbox/domain/life
            - sbox/domain/notebook
            - sbox/domain/pretraining
            - sbox/domain/procedure
            - sbox/domain/prompt
            - sbox/domain/score
            - sbox/domain/source
            - sbox/domain/training
        ports:
          list-mode: strict
          files: ["**/ports/*.go", "!$test"]
          allow: *nouns
        core:
          list-mode: strict
          files: ["**/domain/**", "!$test"]
          allow: [$gostd, sbox/domain, sbox/ports$]
        app:
          list-mode: strict
          files: ["**/app/**", "!$test"]
          allow: [$gostd, sbox/app, sbox/domain, sbox/ports$, github.com/rs/zerolog]
        pure:
          files: ["**/domain/**", "**/ports/*.go", "**/app/**", "!$test"]
          deny:
            - { pkg: os, desc: files and processes are reached through a port }
            - { pkg: net, desc: the network is reached through a port }
            - { pkg: syscall, desc: the system is reached through a port }
            - { pkg: log, desc: the domain reports through its results and the journal }
            - { pkg: crypto/rand, desc: chance comes from a life.Seed }
            - { pkg: math/rand$, desc: chance comes from a life.Seed }
        # A verb may use only the verbs before it: memory, recall, cognition, exam, consolidate, tutor, reflection, study, conviction, dialogue.
        memory:
          files: ["**/domain/memory/**", "!$test"]
          deny: [{ pkg: sbox/domain/recall }, { pkg: sbox/domain/cognition }, { pkg: sbox/domain/exam }, { pkg: sbox/domain/consolidate }, { pkg: sbox/domain/tutor }, { pkg: sbox/domain/reflection }, { pkg: sbox/domain/study }, { pkg: sbox/domain/conviction }, { pkg: sbox/domain/dialogue }]
        recall:
          files: ["**/domain/recall/**", "!$test"]
          deny: [{ pkg: sbox/domain/cognition }, { pkg: sbox/domain/exam }, { pkg: sbox/domain/consolidate }, { pkg: sbox/domain/tutor }, { pkg: sbox/domain/reflection }, { pkg: sbox/domain/study }, { pkg: sbox/domain/conviction }, { pkg: sbox/domain/dialogue }]
        cognition:
          files: ["**/domain/cognition/**", "!$test"]
          deny: [{ pkg: sbox/domain/exam }, { pkg: sbox/domain/consolidate }, { pkg: sbox/domain/tutor }, { pkg: sbox/domain/reflection }, { pkg: sbox/domain/study }, { pkg: sbox/domain/conviction }, { pkg: sbox/domain/dialogue }]
        exam:
          files: ["**/domain/exam/**", "!$test"]
          deny: [{ pkg: sbox/domain/consolidate }, { pkg: sbox/domain/tutor }, { pkg: sbox/domain/reflection }, { pkg: sbox/domain/study }, { pkg: sbox/domain/conviction }, { pkg: sbox/domain/dialogue }]
        consolidate:
          files: ["**/domain/consolidate/**", "!$test"]
          deny: [{ pkg: sbox/domain/tutor }, { pkg: sbox/domain/reflection }, { pkg: sbox/domain/study }, { pkg: sbox/domain/conviction }, { pkg: sbox/domain/dialogue }]
        tutor:
          files: ["**/domain/tutor/**", "!$test"]
          deny: [{ pkg: sbox/domain/reflection }, { pkg: sbox/domain/study }, { pkg: sbox/domain/conviction }, { pkg: sbox/domain/dialogue }]
        reflection:
          files: ["**/domain/reflection/**", "!$test"]
          deny: [{ pkg: sbox/domain/study }, { pkg: sbox/domain/conviction }, { pkg: sbox/domain/dialogue }]
        study:
          files: ["**/domain/study/**", "!$test"]
          deny: [{ pkg: sbox/domain/conviction }, { pkg: sbox/domain/dialogue }]
        conviction:
          files: ["**/domain/conviction/**", "!$test"]
          deny: [{ pkg: sbox/domain/dialogue }]
        adapters:
          list-mode: lax
          files: ["**/adapters/**", "!$test"]
          allow: [sbox/adapters/internal, sbox/adapters/gomlx/internal, sbox/adapters/hcl/internal]
          deny:
            - { pkg: sbox/adapters, desc: adapters never import one another }
            - { pkg: sbox/cmd, desc: only cmd wires things together }
            - { pkg: sbox/domain/memory, desc: adapters know nouns and not verbs }
            - { pkg: sbox/domain/recall, desc: adapters know nouns and not verbs }
            - { pkg: sbox/domain/cognition, desc: adapters know nouns and not verbs }
            - { pkg: sbox/domain/exam, desc: adapters know nouns and not verbs }
            - { pkg: sbox/domain/consolidate, desc: adapters know nouns and not verbs }
            - { pkg: sbox/domain/tutor, desc: adapters know nouns and not verbs }
            - { pkg: sbox/domain/reflection, desc: adapters know nouns and not verbs }
            - { pkg: sbox/domain/study, desc: adapters know nouns and not verbs }
            - { pkg: sbox/domain/conviction, desc: adapters know nouns and not verbs }
            - { pkg: sbox/domain/dialogue, desc: adapters know nouns and not verbs }
        driven:
          files: ["**/adapters/**", "!**/adapters/{terminal,httpapi,mcp,temporal}/**", "!$test"]
          deny: [{ pkg: sbox/app, desc: only driving adapters call the app }]
        tensors:
          files: [$all, "!**/adapters/gomlx/**"]
          deny: [{ pkg: github.com/gomlx, desc: tensors stop in adapters/gomlx }]
        language:
          files: [$all, "!**/adapters/hcl/**"]
          deny:
            - { pkg: github.com/hashicorp/hcl, desc: HCL stops in adapters/hcl }
            - { pkg: github.com/zclconf/go-cty, desc: cty stops in adapters/hcl }
    forbidigo:
      analyze-types: true
      forbid:
        - { pattern: '^time\.(Now|Since|Until|Sleep|After|Tick)$', msg: time comes from a port }
        - { pattern: '^(fmt\.Print.*|print|println)$', msg: the core returns results and prints nothing }
        - { pattern: '^rand\.(N|Int\d*N?|Uint\d*N?|Float\d+|NormFloat64|ExpFloat64|Perm|Shuffle)$', msg: chance comes from a life.Seed }
    revive:
      rules:
        - name: context-as-argument
        - name: error-naming
        - name: error-strings
        - name: exported
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: redefines-builtin-id
        - name: superfluous-else
        - name: unused-parameter
        - name: var-naming
  exclusions:
    presets: [std-error-handling]
    rules:
      - linters: [forbidigo]
        path-except: ^(domain|ports|app)/

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [sbox]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

version: "2"
run:
  timeout: 15m
  build-tags: [e2e, guest, fpga]
linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, gocritic, misspell, nolintlint, revive, unconvert, unparam, usestdlibvars]
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      # Each rule keeps one folder from being imported by its own layer or a lower one.
      rules:
        frame:
          files: ["${base-path}/{internal,configs}/**", "!$test"]
          deny: [{pkg: github.com/lootrig/lootrig/frame}]
        configs:
          files: ["${base-path}/{internal,frame}/**", "!$test"]
          deny: [{pkg: github.com/lootrig/lootrig/configs}]
        patterns:
          files: ["${base-path}/{internal,frame,configs,grabber,hid,power}/**", "!$test"]
          deny: [{pkg: github.com/lootrig/lootrig/patterns}]
        grabber:
          files: ["${base-path}/{internal,frame,configs,patterns,hid,power}/**", "!$test"]
          deny: [{pkg: github.com/lootrig/lootrig/grabber}]
        hid:
          files: ["${base-path}/{internal,frame,configs,patterns,grabber,power}/**", "!$test"]
          deny: [{pkg: github.com/lootrig/lootrig/hid}]
        power:
          files: ["${base-path}/{internal,frame,configs,patterns,grabber,hid}/**", "!$test"]
          deny: [{pkg: github.com/lootrig/lootrig/power}]
        scene:
          files: ["${base-path}/{internal,frame,configs,patterns,grabber,hid,power,mask}/**", "!$test"]
          deny: [{pkg: github.com/lootrig/lootrig/scene}]
        mask:
          files: ["${base-path}/{internal,frame,configs,patterns,grabber,hid,power,scene}/**", "!$test"]
          deny: [{pkg: github.com/lootrig/lootrig/mask}]
        censor:
          files: ["${base-path}/{internal,frame,configs,patterns,grabber,hid,power,scene,mask,locate,rig}/**", "!$test"]
          deny: [{pkg: github.com/lootrig/lootrig/censor}]
        locate:
          files: ["${base-path}/{internal,frame,configs,patterns,grabber,hid,power,scene,mask,censor,rig}/**", "!$test"]
          deny: [{pkg: github.com/lootrig/lootrig/locate}]
        rig:
          files: ["${base-path}/{internal,frame,configs,patterns,grabber,hid,power,scene,mask,censor,locate}/**", "!$test"]
          deny: [{pkg: github.com/lootrig/lootrig/rig}]
        link:
          files: ["${base-path}/{internal,frame,configs,patterns,grabber,hid,power,scene,mask,censor,locate,rig,kernel}/**", "!$test"]
          deny: [{pkg: github.com/lootrig/lootrig/link}]
        kernel:
          files: ["${base-path}/{internal,frame,configs,patterns,grabber,hid,power,scene,mask,censor,locate,rig,link}/**", "!$test"]
          deny: [{pkg: github.com/lootrig/lootrig/kernel}]
        loot:
          files: ["${base-path}/{internal,frame,configs,patterns,grabber,hid,power,scene,mask,censor,locate,rig,link,kernel,trace,firmware}/**", "!$test"]
          deny: [{pkg: github.com/lootrig/lootrig/loot}]
        trace:
          files: ["${base-path}/{internal,frame,configs,patterns,grabber,hid,power,scene,mask,censor,locate,rig,link,kernel,loot,firmware}/**", "!$test"]
          deny: [{pkg: github.com/lootrig/lootrig/trace}]
        firmware:
          files: ["${base-path}/{internal,frame,configs,patterns,grabber,hid,power,scene,mask,censor,locate,rig,link,kernel,loot,trace}/**", "!$test"]
          deny: [{pkg: github.com/lootrig/lootrig/firmware}]
        hwsim:
          files: ["${base-path}/{internal,frame,configs,patterns,grabber,hid,power,scene,mask,censor,locate,rig,link,kernel,loot,trace,firmware,runner,model}/**", "!$test"]
          deny: [{pkg: github.com/lootrig/lootrig/hwsim}]
        runner:
          files: ["${base-path}/{internal,frame,configs,patterns,grabber,hid,power,scene,mask,censor,locate,rig,link,kernel,loot,trace,firmware,hwsim,model}/**", "!$test"]
          deny: [{pkg: github.com/lootrig/lootrig/runner}]
        model:
          files: ["${base-path}/{internal,frame,configs,patterns,grabber,hid,power,scene,mask,censor,locate,rig,link,kernel,loot,trace,firmware,hwsim,runner}/**", "!$test"]
          deny: [{pkg: github.com/lootrig/lootrig/model}]
        capture:
          files: ["${base-path}/{internal,frame,configs,patterns,grabber,hid,power,scene,mask,censor,locate,rig,link,kernel,loot,trace,firmware,hwsim,runner,model,doctor}/**", "!$test"]
          deny: [{pkg: github.com/lootrig/lootrig/capture}]
        doctor:
          files: ["${base-path}/{internal,frame,configs,patterns,grabber,hid,power,scene,mask,censor,locate,rig,link,kernel,loot,trace,firmware,hwsim,runner,model,capture}/**", "!$test"]
          deny: [{pkg: github.com/lootrig/lootrig/doctor}]
        session:
          files: ["${base-path}/{internal,frame,configs,patterns,grabber,hid,power,scene,mask,censor,locate,rig,link,kernel,loot,trace,firmware,hwsim,runner,model,capture,doctor}/**", "!$test"]
          deny: [{pkg: github.com/lootrig/lootrig/session}]
        lab:
          files: ["${base-path}/{internal,frame,configs,patterns,grabber,hid,power,scene,mask,censor,locate,rig,link,kernel,loot,trace,firmware,hwsim,runner,model,capture,doctor,session,explorer}/**", "!$test"]
          deny: [{pkg: github.com/lootrig/lootrig/lab}]
        explorer:
          files: ["${base-path}/{internal,frame,configs,patterns,grabber,hid,power,scene,mask,censor,locate,rig,link,kernel,loot,trace,firmware,hwsim,runner,model,capture,doctor,session,lab}/**", "!$test"]
          deny: [{pkg: github.com/lootrig/lootrig/explorer}]
        cmd:
          files: ["${base-path}/{internal,frame,configs,patterns,grabber,hid,power,scene,mask,censor,locate,rig,link,kernel,loot,trace,firmware,hwsim,runner,model,capture,doctor,session,lab,explorer}/**", "!$test"]
          deny: [{pkg: github.com/lootrig/lootrig/cmd}]
  exclusions:
    presets: [std-error-handling]
    rules:
      # avo is written to be imported this way, so that its calls read as assembly.
      - {path: internal/vector/gen/, text: "dot.imports"}
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable: [gofmt]

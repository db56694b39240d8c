// Package job reads and runs a daemon's scripts in processes of their own, which it can kill.
//
// Such a process holds no device, lease or file of the daemon's. It asks for each operation,
// each command and each write of evidence, so whatever happens to it, nothing is left half owned.
package job

import (
	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/internal/ipc"
	"github.com/lootrig/lootrig/lab/queue"
	"github.com/lootrig/lootrig/lab/store/project"
	"github.com/lootrig/lootrig/lab/worker/proxy"
	"github.com/lootrig/lootrig/loot/check"
	"github.com/lootrig/lootrig/runner"
	"github.com/lootrig/lootrig/trace"
)

// Project is a run's unpacked files, and what it asks of them.
type Project struct {
	Dir  project.Folder
	Spec queue.Spec
}

// request is what a process is asked, with what it must know of the daemon's runner.World.
type request[T any] struct {
	Asked   T
	Lab     configs.Lab
	Secrets []string
	// Memory is that of Launcher.
	Memory int64
}

// The daemon calls these.
const (
	plan   ipc.Method[request[Submission], Planned]   = "plan"
	list   ipc.Method[request[Listing], listed]       = "list"
	review ipc.Method[request[Edit], []check.Finding] = "review"
	run    ipc.Action[request[Attempt]]               = "run"
	ping   ipc.Action[ipc.None]                       = "ping"
)

// The process calls these.
const (
	secret     ipc.Method[string, string]     = "secret"
	execute    ipc.Method[command, string]    = "exec"
	open       ipc.Method[string, openedNode] = "open"
	begin      ipc.Action[Test]               = "begin"
	judged     ipc.Notice[trace.Result]       = "judged"
	finish     ipc.Action[trace.Result]       = "finish"
	printed    ipc.Notice[string]             = "print"
	logged     ipc.Notice[[]byte]             = "log"
	stuck      ipc.Notice[ipc.Error]          = "stuck"
	createFile ipc.Action[string]             = "create"
	writeFile  ipc.Method[piece, int]         = "write"
	closeFile  ipc.Action[string]             = "close"
)

type command struct {
	Name string
	Args []string
}

type openedNode struct {
	Has     proxy.Abilities
	Secrets []string
}

func (p Project) filter() runner.Filter {
	return runner.Filter{Names: p.Spec.Names(), Tags: p.Spec.Tags, From: p.Spec.From}
}

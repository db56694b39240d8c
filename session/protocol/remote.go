package protocol

import (
	"io"

	"github.com/lootrig/lootrig/session"
	"github.com/lootrig/lootrig/session/lines"
)

// EndOfInput is the byte by which a daemon's client says that it has no more requests, as a WebSocket cannot be half closed.
const EndOfInput = 0x04

// Start is the first line to a daemon. It has what a local session takes from its flags and its folder.
type Start struct {
	// Agent asks for the Model Context Protocol in place of the session protocol.
	Agent        bool              `json:"agent,omitempty"`
	Allow        []string          `json:"allow,omitempty"`
	Timeout      float64           `json:"timeout_seconds,omitempty"`
	TimeoutScale float64           `json:"timeout_scale,omitempty"`
	Params       map[string]string `json:"params,omitempty"`
	// Out is the client's folder for evidence. The daemon only puts it before the names of files.
	Out string `json:"out,omitempty"`
	// Project is a .tar.gz of the scripts and patterns.
	Project []byte `json:"project,omitempty"`
}

// The notifications by which a daemon hands over evidence. Their params are a File.
const (
	// CreateFile makes an empty file, and WriteFile adds to one.
	CreateFile = "file/create"
	WriteFile  = "file/write"
	// MakeReport names a folder whose trace is whole, and whose test did not pass.
	MakeReport = "file/report"
)

// SaveTest is the notification by which a daemon hands over the File that an agent saves. The client answers with TestSaved, and an Outcome.
const (
	SaveTest  = "file/save"
	TestSaved = "file/saved"
)

// Outcome says why a test was not saved, unless it was.
type Outcome struct {
	Error string `json:"error,omitempty"`
}

// Ended is the notification by which a daemon says why it has ended a session. Its params are those of an error.
const Ended = "ended"

// File is a piece of evidence.
type File struct {
	Path string `json:"path"`
	Data []byte `json:"data,omitempty"`
}

// SendEvidence has a session's evidence go to its client, so that it touches no file where it runs.
func SendEvidence(conn *lines.Conn, options *session.Options) {
	options.NoReport = true
	options.Report = func(dir string) { sentFile{conn, dir}.send(MakeReport, nil) }
	options.Create = func(path string) (io.WriteCloser, error) {
		file := sentFile{conn, path}
		file.send(CreateFile, nil)
		return file, nil
	}
}

type sentFile struct {
	conn *lines.Conn
	path string
}

func (f sentFile) send(method string, data []byte) {
	f.conn.Send(lines.Message{Method: method, Params: lines.Marshal(File{f.path, data})})
}

func (f sentFile) Write(p []byte) (int, error) {
	f.send(WriteFile, p)
	return len(p), nil
}

func (sentFile) Close() error { return nil }

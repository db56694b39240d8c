package job

import (
	"os"
	"path/filepath"

	"github.com/lootrig/lootrig/trace"
	"github.com/lootrig/lootrig/trace/report"
)

// quickTrace is the size of trace whose report is made in a moment, when somebody asks for it.
const quickTrace = 1 << 20

// prepareReport stores the report of a large trace. If it cannot, that too is made on demand.
func (s *server) prepareReport(dir string) {
	if info, err := os.Stat(trace.Locate(dir)); err != nil || info.Size() <= quickTrace {
		return
	}
	log, err := trace.Load(dir)
	if err != nil {
		return
	}
	path := filepath.Join(dir, report.FileName)
	if file, err := s.create(path); err == nil {
		err = report.Write(file, log)
		if file.Close() != nil || err != nil {
			os.Remove(path)
		}
	}
}

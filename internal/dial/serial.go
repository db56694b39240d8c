package dial

import (
	"errors"
	"io/fs"

	"go.bug.st/serial"
)

// Serial opens a serial port at 8N1. Its errors are those of opening a file.
func Serial(path string, baud int) (serial.Port, error) {
	port, err := serial.Open(path, &serial.Mode{BaudRate: baud})
	if refused, ok := errors.AsType[*serial.PortError](err); ok && refused.Code() == serial.PermissionDenied {
		err = fs.ErrPermission
	}
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return port, nil
}

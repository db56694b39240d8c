package redfish

import (
	"bytes"
	"errors"
	"net/http"
	"strconv"
	"time"

	"github.com/lootrig/lootrig/internal/pause"
)

// A controller that is busy is asked again after ever longer pauses, for busyLimit.
const longestPause, busyLimit = 3 * time.Second, 30 * time.Second

func (s *service) request(method, path, etag string, body fields) (r reply) {
	for wait, waited := pollPause, time.Duration(0); s.err == nil; wait = min(2*wait, longestPause) {
		var err error
		r, err = s.exchange(method, path, etag, body)
		if seconds, invalid := strconv.Atoi(r.header.Get("Retry-After")); invalid == nil {
			wait = max(wait, time.Duration(seconds)*time.Second)
		}
		if waited += wait; !s.mayPass(method, err) || waited > busyLimit || pause.For(s.ctx, wait) != nil {
			s.err = err
			break
		}
	}
	return r
}

// mayPass is true of a failure that is worth another try. A change is repeated only if the controller says that it did nothing.
func (s *service) mayPass(method string, err error) bool {
	refused, answered := errors.AsType[*refusal](err)
	if !answered {
		return method == http.MethodGet && s.reached && errors.Is(err, errNoAnswer)
	}
	says := func(code string) bool { return bytes.Contains(refused.body, []byte(code)) }
	switch {
	case refused.code == http.StatusServiceUnavailable && refused.header.Get("Retry-After") != "":
		return true
	case says("SYS518"), says("iLO") && says("InvalidOperationForSystemState"): // Dell's and HPE's words for "not ready yet"
		return true
	}
	return method == http.MethodGet && refused.code >= http.StatusInternalServerError
}

package schedule

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/lootrig/lootrig/lab/queue"
	"github.com/lootrig/lootrig/lab/store/history"
)

// Report is what a webhook receives.
type Report struct {
	// Text is a summary in the form that chat servers show.
	Text string    `json:"text"`
	URL  string    `json:"url"`
	Run  queue.Run `json:"run"`
	// The lists hold the first tests of each kind, at most history.DefaultPage.
	NewFailures []history.Result `json:"new_failures"`
	Fixed       []history.Result `json:"fixed"`
	Flaky       []history.Result `json:"flaky"`
}

// NewReport gathers the report of a run that is done.
func NewReport(ctx context.Context, past *history.Store, id int64, consoleURL string) (r Report, err error) {
	if r.Run, err = past.Run(ctx, id); err != nil {
		return r, err
	}
	r.URL = fmt.Sprintf("%s/#/runs/%d", consoleURL, id)
	lines := []string{fmt.Sprintf("%s: run %d %s (%s)", r.Run.Spec.Suite, id, r.Run.Verdict, r.Run.Tally())}
	if r.Run.Message != "" {
		lines = append(lines, r.Run.Message)
	}
	for _, kind := range []struct {
		title  string
		filter history.ResultFilter
		into   *[]history.Result
	}{
		{"New failure", history.ResultFilter{Standing: history.NewFailure}, &r.NewFailures},
		{"Fixed", history.ResultFilter{Standing: history.Fixed}, &r.Fixed},
		{"Flaky", history.ResultFilter{Verdict: queue.Flaky}, &r.Flaky},
	} {
		if *kind.into, err = past.Results(ctx, id, kind.filter, history.Page{}); err != nil {
			return r, err
		}
		for _, result := range (*kind.into)[:min(len(*kind.into), 10)] {
			lines = append(lines, fmt.Sprintf("%s: %s: %s", kind.title, result.File, result.Name))
		}
	}
	// Chat servers read <...> as links and mentions, and @word as a mention.
	plain := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "@", "@\u200b")
	r.Text = plain.Replace(strings.Join(lines, "\n")) + "\n" + r.URL
	return r, nil
}

// largestBody is below the 300,000 bytes past which Mattermost refuses a post.
const largestBody = 250_000

// body is the report's JSON, with its lists cut as short as they must be.
func (r Report) body() ([]byte, error) {
	for most := history.DefaultPage; ; most /= 2 {
		for _, list := range []*[]history.Result{&r.NewFailures, &r.Fixed, &r.Flaky} {
			*list = (*list)[:min(len(*list), most)]
		}
		if body, err := json.Marshal(r); err != nil || len(body) <= largestBody || most == 0 {
			return body, err
		}
	}
}

// Send posts a report to the schedule's webhook, once. The error leaves out the
// URL, which is often a secret.
func (s *Schedule) Send(ctx context.Context, report Report) error {
	body, err := report.body()
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.Webhook, bytes.NewReader(body))
	if err != nil {
		return errors.New("the webhook's URL is malformed")
	}
	request.Header.Set("Content-Type", "application/json")
	// A redirect would turn the POST into a GET, and its success would hide the loss.
	client := http.Client{Timeout: 30 * time.Second, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	}
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return fmt.Errorf("the webhook answered %s", response.Status)
	}
	return nil
}

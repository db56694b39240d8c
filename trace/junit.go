package trace

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

type junitTotals struct {
	Tests    int     `xml:"tests,attr"`
	Failures int     `xml:"failures,attr"`
	Errors   int     `xml:"errors,attr"`
	Skipped  int     `xml:"skipped,attr"`
	Time     seconds `xml:"time,attr"`
}

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitTotals
	Suites []*junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitTotals
	Timestamp string      `xml:"timestamp,attr"`
	Cases     []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name       string           `xml:"name,attr"`
	Class      string           `xml:"classname,attr"`
	File       string           `xml:"file,attr"`
	Time       seconds          `xml:"time,attr"`
	Properties *junitProperties `xml:"properties"`
	Skipped    *junitProblem    `xml:"skipped"`
	Failure    *junitProblem    `xml:"failure"`
	Error      *junitProblem    `xml:"error"`
	Flaky      *junitProblem    `xml:"flakyFailure"`
	Output     string           `xml:"system-out,omitempty"`
}

type junitProperties struct {
	List []junitProperty `xml:"property"`
}

type junitProperty struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

type seconds time.Duration

func (s seconds) MarshalText() ([]byte, error) {
	return fmt.Appendf(nil, "%.3f", time.Duration(s).Seconds()), nil
}

// WriteJUnit writes results as JUnit XML, a suite for each script. A failed test
// is a failure; a wrong script, a broken rig and an interruption are errors.
// dir is the run's folder, for the attached pictures.
func WriteJUnit(w io.Writer, results []Result, dir string) error {
	dir = fromHere(dir)
	var all junitSuites
	suites := map[string]*junitSuite{}
	// A case that ran on several nodes needs them in its name to stay apart.
	nodesOf, shared := map[[2]string]string{}, false
	for _, result := range results {
		key, nodes := [2]string{result.Script, result.Name}, strings.Join(result.Nodes, ",")
		before, seen := nodesOf[key]
		nodesOf[key], shared = nodes, shared || seen && before != nodes
	}
	named := map[[2]string]int{}
	for _, result := range results {
		suite := suites[result.Script]
		if suite == nil {
			suite = &junitSuite{Name: result.Script, Timestamp: result.Started.UTC().Format("2006-01-02T15:04:05")}
			suites[result.Script], all.Suites = suite, append(all.Suites, suite)
		}
		testCase := junitCaseOf(result, dir)
		if shared {
			testCase.Name = result.Title()
		}
		// GitLab reads only the first case of a name.
		key := [2]string{result.Script, testCase.Name}
		if named[key]++; named[key] > 1 {
			testCase.Name += fmt.Sprintf(" (%d)", named[key])
		}
		suite.Cases = append(suite.Cases, testCase)
		suite.count(testCase)
		all.count(testCase)
	}
	text, err := xml.MarshalIndent(all, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	}
	return err
}

func (t *junitTotals) count(c junitCase) {
	t.Tests++
	t.Time += c.Time
	switch {
	case c.Failure != nil:
		t.Failures++
	case c.Error != nil:
		t.Errors++
	case c.Skipped != nil:
		t.Skipped++
	}
}

func junitCaseOf(result Result, dir string) junitCase {
	c := junitCase{
		Name:  result.Name,
		Class: strings.TrimSuffix(filepath.ToSlash(result.Script), ".loot"),
		File:  result.Script,
		Time:  seconds(result.Duration),
	}
	problem := &junitProblem{Message: result.Message, Type: string(result.Verdict), Text: strings.Join(result.Details(dir), "\n")}
	switch result.Verdict {
	case Passed:
		if result.Flaky {
			c.Flaky = &junitProblem{Message: cmp.Or(result.Message, "passed only on a retry"), Type: "flaky", Text: problem.Text}
		}
	case Skipped:
		c.Skipped = &junitProblem{Message: result.Message}
	case Failed:
		c.Failure = problem
	default:
		c.Error = problem
	}
	var properties []junitProperty
	for _, tag := range result.Tags {
		properties = append(properties, junitProperty{"tag", tag})
	}
	if result.Known != "" {
		properties = append(properties, junitProperty{"known", result.Known})
	}
	for _, metric := range result.Metrics {
		properties = append(properties, junitProperty{metric.Name, strconv.FormatFloat(metric.Value, 'f', -1, 64)})
	}
	if properties != nil {
		c.Properties = &junitProperties{properties}
	}
	for _, line := range result.Output {
		c.Output += strings.ReplaceAll(line, attachment, "[[ATTACHMENT |") + "\n"
	}
	// GitLab shows only the first, so the latest picture leads.
	for _, file := range slices.Backward(slices.Concat(result.Attachments, result.Pictures)) {
		c.Output += attachment + filepath.ToSlash(filepath.Join(dir, file)) + "]]\n"
	}
	return c
}

// attachment has Jenkins and GitLab publish a file beside the test, wherever it stands in the output.
const attachment = "[[ATTACHMENT|"

// fromHere shortens a path inside the current folder: GitLab finds an attachment only from the project's.
func fromHere(dir string) string {
	here, _ := os.Getwd() // without it no path is relative
	if inside, err := filepath.Rel(here, dir); err == nil && filepath.IsLocal(inside) {
		return inside
	}
	return dir
}

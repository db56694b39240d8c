package scene

import "regexp"

// Passing matches what is seldom the same twice: a time of day, a date, or how long something took.
var Passing = regexp.MustCompile(`\d:\d\d|\b\d{1,4}[-/.]\d\d?[-/.]\d{2,4}\b|\b(` + months + `)[a-z]* \d|\d (` + months + `)|^(` + months + `)$|\d ?(ms|µs|secs?|seconds?)\b|\d\.\d+ ?s\b|\bago\b`)

const months = "Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec"

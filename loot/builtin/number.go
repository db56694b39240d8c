package builtin

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/lootrig/lootrig/internal/status"
)

func init() {
	extremes[int64]("The lesser of two numbers or durations.", "The greater of two numbers or durations.", "A number or duration without its sign.")
	extremes[float64]("", "", "")
	extremes[time.Duration]("", "", "")
	declare(
		parser("Integer", "The whole number that text spells. Other text fails the test.", func(text string) (int64, error) { return strconv.ParseInt(text, 10, 64) }),
		Func{Signature: "Integer Integer(x: Real)", Doc: "x without its fraction.",
			Run: func(c Call) (Value, error) { return whole[int64](c.Args[0].(float64)) }},
		parser("Real", "The number that text spells, with a decimal point. Other text fails the test.", func(text string) (float64, error) {
			x, err := strconv.ParseFloat(text, 64)
			_, infinite := finite(x)
			return x, errors.Join(err, infinite)
		}),
		function("Real Real(x: Real)", "An Integer as a Real, so that / keeps the fraction.", func(x float64) float64 { return x }),
		parser("Duration", "The duration that text such as \"90s\" spells. Other text fails the test.", time.ParseDuration),
		Func{Signature: "Integer Real.Round()", Doc: "The nearest whole number.",
			Run: func(c Call) (Value, error) { return whole[int64](math.Round(c.Self.(float64))) }},
		method("String Real.Fixed(decimals: Integer)", "The number with that many decimals, at most 20.",
			func(x float64, decimals int64) string {
				return strconv.FormatFloat(x, 'f', int(min(max(decimals, 0), 20)), 64)
			}),
		property("Real Duration.Seconds()", "The duration in seconds.", time.Duration.Seconds),
		property("Integer Duration.Milliseconds()", "The duration in whole milliseconds.", time.Duration.Milliseconds),
	)
}

func extremes[T ~int64 | ~float64](lesser, greater, unsigned string) {
	t := nameOf[T]()
	pair := "(a: " + t + ", b: " + t + ")"
	declare(
		Func{Signature: t + " Min" + pair, Doc: lesser, Run: func(c Call) (Value, error) { return min(c.Args[0].(T), c.Args[1].(T)), nil }},
		Func{Signature: t + " Max" + pair, Doc: greater, Run: func(c Call) (Value, error) { return max(c.Args[0].(T), c.Args[1].(T)), nil }},
		Func{Signature: t + " Abs(x: " + t + ")", Doc: unsigned, Run: func(c Call) (Value, error) {
			x := max(c.Args[0].(T), -c.Args[0].(T))
			return unless(x, x < 0, errOverflow)
		}},
	)
}

// parser fails the test rather than the script, since its text often comes from the screen.
func parser[T any](name, doc string, parse func(string) (T, error)) Func {
	return Func{Signature: name + " " + name + "(text: String)", Doc: doc, Run: func(c Call) (Value, error) {
		value, err := parse(strings.TrimSpace(c.Args[0].(string)))
		if err != nil {
			return nil, status.Failed.Errorf("%q spells no %s", c.Args[0], name)
		}
		return value, nil
	}}
}

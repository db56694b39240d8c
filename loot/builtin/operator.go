package builtin

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"
	"time"
)

var (
	errOverflow = errors.New("the result is too large")
	errByZero   = errors.New("division by zero")
)

func init() {
	arithmetic[int64]()
	arithmetic[time.Duration]()
	ordered(cmp.Compare[int64])
	ordered(cmp.Compare[float64])
	ordered(cmp.Compare[string])
	ordered(cmp.Compare[time.Duration])
	declare(
		Func{Operator: "==", Signature: "Boolean Op(a: Any, b: Any)", Run: func(c Call) (Value, error) { return equal(c.Args[0], c.Args[1]), nil }},
		Func{Operator: "!=", Signature: "Boolean Op(a: Any, b: Any)", Run: func(c Call) (Value, error) { return !equal(c.Args[0], c.Args[1]), nil }},
		prefix("not", func(a bool) bool { return !a }),
		conversion("Integer", "Real", func(a int64) float64 { return float64(a) }),

		fallible("*", multiply[int64]),
		fallible("/", divide[int64]),
		fallible("*", func(d time.Duration, n int64) (time.Duration, error) { return multiply(d, time.Duration(n)) }),
		fallible("*", func(n int64, d time.Duration) (time.Duration, error) { return multiply(d, time.Duration(n)) }),
		fallible("/", func(d time.Duration, n int64) (time.Duration, error) { return divide(d, time.Duration(n)) }),
		fallible("*", func(d time.Duration, x float64) (time.Duration, error) { return whole[time.Duration](float64(d) * x) }),
		fallible("*", func(x float64, d time.Duration) (time.Duration, error) { return whole[time.Duration](float64(d) * x) }),
		fallible("/", func(d time.Duration, x float64) (time.Duration, error) { return whole[time.Duration](float64(d) / x) }),
		fallible("/", func(a, b time.Duration) (float64, error) { return quotient(float64(a), float64(b)) }),

		prefix("-", func(a float64) float64 { return -a }),
		fallible("+", func(a, b float64) (float64, error) { return finite(a + b) }),
		fallible("-", func(a, b float64) (float64, error) { return finite(a - b) }),
		fallible("*", func(a, b float64) (float64, error) { return finite(a * b) }),
		fallible("/", quotient),

		infix("+", image.Point.Add),
		infix("-", image.Point.Sub),
		infix("*", func(p image.Point, n int64) image.Point { return p.Mul(int(n)) }),
		fallible("/", func(p image.Point, n int64) (image.Point, error) {
			if n == 0 {
				return p, errByZero
			}
			return p.Div(int(n)), nil
		}),
		infix("+", image.Rectangle.Add),
		infix("-", image.Rectangle.Sub),
	)
}

func nameOf[T any]() string { return TypeName(*new(T)) }

func prefix[A, R any](op string, run func(A) R) Func {
	f := function(fmt.Sprintf("%s Op(a: %s)", nameOf[R](), nameOf[A]()), "", run)
	f.Operator = op
	return f
}

func infix[A, B, R any](op string, run func(A, B) R) Func {
	return fallible(op, func(a A, b B) (R, error) { return run(a, b), nil })
}

func fallible[A, B, R any](op string, run func(A, B) (R, error)) Func {
	return Func{
		Operator:  op,
		Signature: fmt.Sprintf("%s Op(a: %s, b: %s)", nameOf[R](), nameOf[A](), nameOf[B]()),
		Run:       func(c Call) (Value, error) { return run(c.Args[0].(A), c.Args[1].(B)) },
	}
}

func ordered[T any](compare func(a, b T) int) {
	declare(
		infix("<", func(a, b T) bool { return compare(a, b) < 0 }),
		infix("<=", func(a, b T) bool { return compare(a, b) <= 0 }),
		infix(">", func(a, b T) bool { return compare(a, b) > 0 }),
		infix(">=", func(a, b T) bool { return compare(a, b) >= 0 }),
	)
}

func arithmetic[T ~int64]() {
	declare(
		Func{Operator: "-", Signature: fmt.Sprintf("%s Op(a: %[1]s)", nameOf[T]()), Run: func(c Call) (Value, error) { return multiply(c.Args[0].(T), -1) }},
		fallible("+", func(a, b T) (T, error) { return unless(a+b, (a+b > a) != (b > 0), errOverflow) }),
		fallible("-", func(a, b T) (T, error) { return unless(a-b, (a-b < a) != (b > 0), errOverflow) }),
		fallible("%", func(a, b T) (T, error) { return unless(a%cmp.Or(b, 1), b == 0, errByZero) }),
	)
}

func unless[T any](result T, wrong bool, err error) (T, error) {
	if wrong {
		return result, err
	}
	return result, nil
}

func multiply[T ~int64](a, b T) (T, error) {
	return unless(a*b, a != 0 && (a*b/a != b || a == -1 && b == math.MinInt64), errOverflow)
}

func divide[T ~int64](a, b T) (T, error) {
	if b == -1 {
		return multiply(a, b)
	}
	return unless(a/cmp.Or(b, 1), b == 0, errByZero)
}

func quotient(a, b float64) (float64, error) {
	if b == 0 {
		return 0, errByZero
	}
	return finite(a / b)
}

func finite(x float64) (float64, error) {
	return unless(x, math.IsInf(x, 0) || math.IsNaN(x), errOverflow)
}

// whole drops the fraction of x.
func whole[T ~int64](x float64) (T, error) {
	return unless(T(x), !(math.Abs(x) < math.MaxInt64), errOverflow)
}

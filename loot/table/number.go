package table

import (
	"fmt"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// numberFormat is a spreadsheet's format of digits and text, in up to three sections (ECMA-376, part 1, 18.8.31).
type numberFormat []section

type section struct {
	// A condition, as in [<=9999999], is an operator and its bound.
	operator string
	bound    float64
	// whole and fraction are what stands on either side of the point.
	whole, fraction []piece
	point, grouped  bool
	// scale is the power of ten that percent signs and final commas multiply by.
	scale int
	// exponent is a token such as E+00, or "".
	exponent string
}

// piece is a text, or else a place: 0, # or ? for a digit, G for the number as it is, and E for its exponent.
type piece struct {
	text  string
	place byte
}

func (p piece) isPlace() bool { return isPlace(string(p.place)) }

// padding is what a place shows when the number has no digit for it.
var padding = map[byte]string{'0': "0", '?': " "}

var (
	formatToken = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]]*\]|(?i:general|e[-+][0#]+)|(?s:.)`)
	condition   = regexp.MustCompile(`^\[(<>|[<>]=?|=) *(-?[\d.]+)\]$`)
	exponent    = regexp.MustCompile(`^[eE][-+]`)
	// These make a date, a time or the text's place.
	otherKind = regexp.MustCompile(`(?i)^([abdeghmsy@]|\[[hms]+\]|\[(db|nat)num.*)$`)
)

// parseNumberFormat returns nil for a format of dates, times or text, and no sections for one of fractions.
// It also gives the code of the section for text.
func parseNumberFormat(code string) (format numberFormat, forText string) {
	tokens, places := formatToken.FindAllString(code, -1), false
	format, forText = numberFormat{{}}, "@"
	for i, token := range tokens {
		switch {
		case token == "/" && places && i+1 < len(tokens) && strings.ContainsAny(tokens[i+1], "?#0123456789"):
			return numberFormat{}, forText
		case token == ";" && (len(format) == 3 || slices.Contains(tokens[i:], "@") && !slices.Contains(tokens[i+1:], ";")):
			return format, strings.Join(tokens[i+1:], "")
		case token == ";":
			format = append(format, section{})
		case otherKind.MatchString(token):
			return nil, ""
		default:
			places = places || isPlace(token)
			format[len(format)-1].add(token, i+1 < len(tokens) && isPlace(tokens[i+1]))
		}
	}
	return format, forText
}

func isPlace(token string) bool { return token == "0" || token == "#" || token == "?" }

func (s *section) add(token string, beforePlace bool) {
	side := &s.whole
	if s.point {
		side = &s.fraction
	}
	afterPlace := len(*side) > 0 && (*side)[len(*side)-1].isPlace()
	switch parts := condition.FindStringSubmatch(token); {
	case parts != nil:
		s.operator = parts[1]
		s.bound, _ = strconv.ParseFloat(parts[2], 64) // a spreadsheet writes only numbers there
	case isPlace(token):
		*side = append(*side, piece{place: token[0]})
	case strings.EqualFold(token, "General"):
		*side = append(*side, piece{place: 'G'})
	case exponent.MatchString(token):
		s.exponent = token
		*side = append(*side, piece{place: 'E'})
	case token == "." && !s.point:
		s.point = true
	case token == "," && afterPlace && beforePlace:
		s.grouped = true
	case token == "," && afterPlace:
		s.scale -= 3
	case token == "%":
		s.scale += 2
		fallthrough
	default:
		*side = append(*side, piece{text: literal(token)})
	}
}

// literal is what a token shows. A colour shows nothing, and nor does a character that fills the cell.
func literal(token string) string {
	switch {
	case len(token) == 1:
		return token
	case token[0] == '"':
		return token[1 : len(token)-1]
	case token[0] == '\\':
		return token[1:]
	case token[0] == '_':
		return " "
	case strings.HasPrefix(token, "[$"):
		currency, _, _ := strings.Cut(token[2:len(token)-1], "-")
		return currency
	case token[0] == '*', token[0] == '[':
		return ""
	}
	return token
}

func (f numberFormat) show(value float64) string {
	for i, s := range f {
		// Without conditions, the sections are for positive numbers, negative ones and zero.
		switch {
		case s.operator != "":
		case i == 0 && len(f) == 3:
			s.operator = ">"
		case i == 0 && len(f) == 2:
			s.operator = ">="
		case i == 1 && len(f) == 3:
			s.operator = "<"
		}
		if !s.takes(value) {
			continue
		}
		// A section that only negative numbers reach writes their sign by itself.
		ownSign := i == 1 && f[0].operator+f[1].operator == "" || s.operator == "<" && s.bound <= 0 || s.operator == "<=" && s.bound < 0
		text, zero := s.show(math.Abs(value))
		if value < 0 && !ownSign && !zero {
			return "-" + text
		}
		return text
	}
	return general(value)
}

func (s section) takes(value float64) bool {
	return s.operator == "" || value < s.bound && strings.Contains(s.operator, "<") ||
		value > s.bound && strings.Contains(s.operator, ">") || value == s.bound && strings.Contains(s.operator, "=")
}

func countPlaces(pieces []piece) int {
	return len(slices.DeleteFunc(slices.Clone(pieces), func(p piece) bool { return !p.isPlace() }))
}

// digits rounds as a spreadsheet does: it keeps 15 decimal digits, and takes their halves away from zero.
func (s section) digits(value float64, scale int) (whole, fraction string) {
	digits, power := scientific(value)
	exact, _ := new(big.Rat).SetString(digits + "e" + strconv.Itoa(power+scale))
	whole, fraction, _ = strings.Cut(exact.FloatString(countPlaces(s.fraction)), ".")
	return strings.TrimLeft(whole, "0"), strings.TrimRight(fraction, "0")
}

func scientific(value float64) (digits string, power int) {
	digits, written, _ := strings.Cut(strconv.FormatFloat(value, 'e', 14, 64), "e")
	power, _ = strconv.Atoi(written)
	return digits, power
}

// power is the exponent to show: a multiple of the places before the point.
func (s section) power(value float64) int {
	if s.exponent == "" {
		return 0
	}
	step := max(countPlaces(s.whole), 1)
	_, power := scientific(value)
	power -= (power%step + step) % step
	if whole, _ := s.digits(value, -power); len(whole) > step {
		power += step // it was rounded up
	}
	return power
}

// other is what a piece shows that takes no digit.
func (s section) other(p piece, value float64) string {
	switch p.place {
	case 'G':
		return general(value)
	case 'E':
		written := fmt.Sprintf("%+0*d", len(s.exponent)-1, s.power(value))
		if s.exponent[1] == '-' {
			written = strings.TrimPrefix(written, "+")
		}
		return s.exponent[:1] + written
	}
	return p.text + padding[p.place]
}

func general(value float64) string { return strconv.FormatFloat(value, 'G', 15, 64) }

// show also reports whether it has shown no digit but zeros.
func (s section) show(value float64) (text string, zero bool) {
	whole, fraction := s.digits(value, s.scale-s.power(value))
	zero = (whole+fraction == "" || countPlaces(s.whole) == 0 && !s.point) && !slices.Contains(s.whole, piece{place: 'G'})
	text = s.showWhole(whole, value)
	if s.point {
		text += "."
	}
	for _, p := range s.fraction {
		if p.isPlace() && fraction != "" {
			text, fraction = text+fraction[:1], fraction[1:]
		} else {
			text += s.other(p, value)
		}
	}
	return text, zero
}

// showWhole fills the places from the right. The first takes all the digits that are left.
func (s section) showWhole(digits string, value float64) (text string) {
	pieces := s.whole
	if s.point && countPlaces(pieces) == 0 {
		pieces = append(slices.Clip(pieces), piece{place: '#'})
	}
	first, written := slices.IndexFunc(pieces, piece.isPlace), 0
	write := func(digit string) {
		if s.grouped && written > 0 && written%3 == 0 && strings.TrimSpace(digit) != "" {
			digit += ","
		}
		text = digit + text
		written++
	}
	for i, p := range slices.Backward(pieces) {
		switch {
		case !p.isPlace():
			text = s.other(p, value) + text
		case digits == "":
			write(padding[p.place])
		default:
			for more := true; more; more = i == first && digits != "" {
				write(digits[len(digits)-1:])
				digits = digits[:len(digits)-1]
			}
		}
	}
	return text
}

package spreadsheet

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// format is what a number format says about the meaning of a number.
type format struct {
	date, clock bool
	elapsed     bool   // a length of time, whose hours may run past 24
	mask        string // such as 00000 or 000-0000, for a code with leading zeros
}

// builtInCode stands in for the formats that a workbook names only by number.
func builtInCode(id int) string {
	switch {
	case id == 22:
		return "y h"
	case id == 46:
		return "[h]"
	case id == 45, id == 47:
		return "mm:ss"
	case id >= 18 && id <= 21, id >= 32 && id <= 35:
		return "h"
	case id >= 14 && id <= 17, id >= 27 && id <= 36, id >= 50 && id <= 58:
		return "y"
	default:
		return ""
	}
}

var (
	elapsedCode = regexp.MustCompile(`(?i)\[(?:h+|m+|s+)\]`)
	literals    = regexp.MustCompile(`(?i)"[^"]*"|\[[^\]]*\]|[\\_*].|general|am/pm`)
)

func parseFormat(code string) format {
	positive, _, _ := strings.Cut(code, ";")
	if mask := strings.NewReplacer(`\`, "", `"`, "").Replace(positive); strings.HasPrefix(mask, "00") && strings.Trim(mask, "0- ") == "" {
		return format{mask: mask}
	}
	letters := strings.ToLower(literals.ReplaceAllString(positive, ""))
	f := format{clock: strings.ContainsAny(letters, "hs"), elapsed: elapsedCode.MatchString(positive)}
	f.date = strings.ContainsAny(letters, "yd") || strings.Contains(letters, "m") && !f.clock && !f.elapsed
	f.elapsed = f.elapsed || f.clock && !f.date && !strings.Contains(letters, "h") // mm:ss
	return f
}

// show writes a stored number as what its format says that it is.
func (f format) show(stored string, from1904 bool) Cell {
	n, err := strconv.ParseFloat(stored, 64)
	const lastDay = 2958465 // 31 December 9999
	switch {
	case err != nil:
		return Cell{Text: stored}
	case f.elapsed && math.Abs(n) < 40_000:
		return Cell{Text: showElapsed(n * 86400), Kind: Duration}
	case n < 0 || n > lastDay && f.mask == "":
	case f.clock && !f.date && n < 366: // past a day it is a sum of hours, and not a date in 1900
		return Cell{Text: showElapsed(n * 86400)}
	case f.date || f.clock:
		return Cell{Text: showDate(n, f.clock, from1904)}
	case f.mask != "" && n == math.Trunc(n):
		return Cell{Text: fillMask(f.mask, strconv.FormatFloat(n, 'f', 0, 64))}
	}
	return Cell{Text: showNumber(stored, n), Kind: Number}
}

// showElapsed writes hours, minutes and seconds, to the millisecond.
func showElapsed(seconds float64) string {
	ms, sign := int64(math.Round(math.Abs(seconds)*1000)), ""
	if seconds < 0 {
		sign = "-"
	}
	shown := fmt.Sprintf("%s%02d:%02d:%02d.%03d", sign, ms/3600_000, ms/60_000%60, ms/1000%60, ms%1000)
	return strings.TrimSuffix(strings.TrimRight(shown, "0"), ".")
}

func showDate(days float64, clock, from1904 bool) string {
	epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	if from1904 {
		epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	} else if days < 60 { // spreadsheets count a 29 February 1900
		days++
	}
	whole, part := math.Modf(days)
	moment := epoch.AddDate(0, 0, int(whole)).Add(time.Duration(math.Round(part*86400e3)) * time.Millisecond)
	if !clock && part == 0 {
		return moment.Format(time.DateOnly)
	}
	return moment.Format(time.DateTime + ".999")
}

func fillMask(mask, digits string) string {
	filled := []byte(mask)
	for i := len(filled) - 1; i >= 0 && digits != ""; i-- {
		if filled[i] == '0' {
			filled[i], digits = digits[len(digits)-1], digits[:len(digits)-1]
		}
	}
	return digits + string(filled)
}

// showNumber drops the noise of binary arithmetic, as a spreadsheet does: 0.30000000000000004 is 0.3.
func showNumber(stored string, n float64) string {
	if !strings.ContainsAny(stored, ".eE") {
		return stored
	}
	if rounded := strconv.FormatFloat(n, 'g', 15, 64); len(rounded) < 15 {
		n, _ = strconv.ParseFloat(rounded, 64)
	}
	if size := math.Abs(n); size >= 1e21 || size < 1e-9 && size > 0 {
		return strconv.FormatFloat(n, 'e', -1, 64)
	}
	return strconv.FormatFloat(n, 'f', -1, 64)
}

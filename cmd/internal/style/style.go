// Package style makes text fit to be shown on a terminal: escaped, measured,
// rounded and coloured. Colour is always written; the stream that it goes to removes it.
package style

import (
	"time"

	"charm.land/lipgloss/v2"
)

// The colours are of middling brightness, so that they read on light and dark
// backgrounds alike and the terminal need not be asked which it has.
var (
	blue   = lipgloss.Color("32")
	orange = lipgloss.Color("166")
	green  = lipgloss.Color("28")
	purple = lipgloss.Color("133")
	teal   = lipgloss.Color("30")
	red    = lipgloss.Color("167")
	ochre  = lipgloss.Color("136")
	grey   = lipgloss.Color("244")
)

// The styles, by what they mark.
var (
	Plain   = lipgloss.NewStyle()
	Strong  = Plain.Bold(true)
	Muted   = Plain.Foreground(grey)
	Accent  = Plain.Foreground(blue)
	Good    = Plain.Foreground(green)
	Caution = Plain.Foreground(orange)
	Bad     = Plain.Foreground(red)
	Call    = Plain.Foreground(purple)
)

// Series holds a style for each series of a chart.
var Series = []lipgloss.Style{Accent, Caution, Good, Call, Plain.Foreground(teal), Bad, Plain.Foreground(ochre), Muted}

// SpinnerPace is the time between two frames of the spinner.
const SpinnerPace = 120 * time.Millisecond

// Spinner draws one frame of the sign that work is going on.
func Spinner(frame int) string {
	frames := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
	return Accent.Render(string(frames[frame%len(frames)]))
}

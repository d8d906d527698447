package english

import (
	"regexp"
	"strconv"
)

var clockTime = regexp.MustCompile(`^(\d\d?)(?: : 00)? ?(am|pm)$|^(\d\d) : 00$`)

// ReadHour reads a whole hour of the day, such as "9pm", "14:00" or "noon", from the start of the tokens. It says how many it took: 0 when there is none.
func ReadHour(tokens []Token) (hour, length int) {
	if tokens[0].Word == "noon" || tokens[0].Word == "midday" {
		return 12, 1
	}
	for length = min(4, len(tokens)); length > 0; length-- {
		parts := clockTime.FindStringSubmatch(Phrase(tokens[:length]))
		if parts == nil {
			continue
		}
		hour, _ = strconv.Atoi(parts[1] + parts[3])
		switch {
		case parts[2] == "" && hour < 24:
			return hour, length
		case parts[2] == "am" && hour <= 12:
			return hour % 12, length
		case parts[2] == "pm" && hour <= 12:
			return hour%12 + 12, length
		}
	}
	return 0, 0
}

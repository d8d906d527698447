package relate

import (
	"math"
	"regexp"
	"strings"

	"flyquery/pkg/catalog"
)

// byValues lists the keys that a column of codes could refer to, whatever the names.
func (s *schema) byValues(from *column) []candidate {
	const fewest = 3
	if from.ownKey() || from.Profile.Distinct < fewest || !(looksCoded(from) || from.names[0].marked()) {
		return nil
	}
	var found []candidate
	for _, to := range s.codes {
		if (from.Profile.Unique && from.claim > noClaim && to.claim <= from.claim) || to.table == from.table || to.Kind != from.Kind || !within(from, to) || twins(from.table, to.table) || byChance(from, to) {
			continue
		}
		if found = append(found, candidate{from, to, sameCodes}); len(found) > maxCandidates {
			return nil
		}
	}
	return found
}

// distinctive reports whether finding values in this key would mean anything.
// Small integers prove nothing, since any id that counts from 1 holds them.
func distinctive(key *column) bool {
	if key.Kind != catalog.KindInteger {
		return looksCoded(key)
	}
	round := strings.HasSuffix(key.Profile.Min, "0") && strings.HasSuffix(key.Profile.Max, "0")
	return key == key.table.identity && density(key) < 0.2 && !round
}

func byChance(from, key *column) bool {
	return key.Kind == catalog.KindInteger && math.Pow(density(key), float64(from.Profile.Distinct)) > 1e-6
}

// code matches such text as JFK, SKU-1042 or a UUID.
var code = regexp.MustCompile(`^([A-Z0-9][A-Z0-9_./-]{2,}|[\w./-]*[A-Za-z][\w./-]*\d[\w./-]*)$`)

func looksCoded(c *column) bool {
	return (c.Kind == catalog.KindText || c.Kind == catalog.KindOther) && code.MatchString(c.Profile.Min) && code.MatchString(c.Profile.Max)
}
